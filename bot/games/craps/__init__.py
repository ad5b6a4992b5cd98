"""Craps: a shared table, where each shooter's hand is one match."""
