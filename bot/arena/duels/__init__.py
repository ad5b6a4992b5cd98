"""Duels: starting them, betting on them, settling them and replaying them."""
