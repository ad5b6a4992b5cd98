"""An arena night as members see it."""
