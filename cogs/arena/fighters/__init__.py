"""/fighter: a member's fighters between fights."""
