"""Astral constructs in D&D 3.0, built with the feats of “Expanding Your Mind”."""
