"""Pig: its tables, ratings and reviews."""
