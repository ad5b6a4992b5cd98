"""Dice notation: text in, results out. Nothing here knows Discord, a database or a clock."""

from bot.dice.distribution import odds
from bot.dice.errors import DiceError
from bot.dice.roller import roll

__all__ = ["DiceError", "odds", "roll"]
