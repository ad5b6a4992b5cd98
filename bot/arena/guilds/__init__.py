"""Guilds of fighters, each with a treasury."""
