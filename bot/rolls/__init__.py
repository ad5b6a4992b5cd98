"""Macros, and requests for odds."""
