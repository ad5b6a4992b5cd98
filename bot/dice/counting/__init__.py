"""Exact odds, by counting the ways in which each total can come up. All of it is done in integers."""
