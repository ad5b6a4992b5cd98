"""The commands and boards of the dice games."""
