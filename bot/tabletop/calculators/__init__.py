"""Calculators for DMs: challenge ratings, magic item prices, sneak attacks, astral constructs and weapons."""
