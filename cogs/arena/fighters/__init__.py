"""/fighter and /shop: a member's fighters between fights."""
