"""Craps on the match runtime."""
