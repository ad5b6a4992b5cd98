"""Members' fighters between fights."""
