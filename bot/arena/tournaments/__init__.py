"""Tournaments: entries, brackets and prizes."""
