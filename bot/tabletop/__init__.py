"""Tabletop play: characters, sessions, checks, combat, monsters, random tables and calculators."""
