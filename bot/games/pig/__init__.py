"""Pig: roll for more, or hold what you have."""
