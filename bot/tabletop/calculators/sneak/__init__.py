"""Sneak attacks in D&D 3.5: whether one applies, and what it deals."""
