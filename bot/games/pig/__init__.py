"""Pig: roll for more, or hold what you have."""

from bot.games.pig.rules.solver import solve

__all__ = ["solve"]
