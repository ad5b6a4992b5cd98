"""Parsing, rolling on and exporting random tables."""
