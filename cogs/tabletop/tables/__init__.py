"""/table."""
