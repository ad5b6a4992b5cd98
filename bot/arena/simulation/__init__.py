"""Fights between computer players, to measure a ruleset's balance."""
