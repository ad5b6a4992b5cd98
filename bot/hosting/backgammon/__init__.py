"""Backgammon on the match runtime: its storage, its computer and its picture."""
