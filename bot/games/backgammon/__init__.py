"""Backgammon: race fifteen checkers home and off, with the cube."""

from bot.games.backgammon.rules.position import outcomes

__all__ = ["outcomes"]
