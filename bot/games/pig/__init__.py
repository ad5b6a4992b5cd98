"""Pig: roll for more, or hold what you have."""

from bot.games.pig.rules.solver import solve
from bot.games.pig.rules.strategy import Strategy

__all__ = ["Strategy", "solve"]
