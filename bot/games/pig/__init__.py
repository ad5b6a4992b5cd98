"""Pig: roll for more, or hold what you have."""

from bot.games.pig.solver import solve
from bot.games.pig.strategy import Strategy

__all__ = ["Strategy", "solve"]
