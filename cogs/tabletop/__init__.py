"""The commands and cards of tabletop play."""
