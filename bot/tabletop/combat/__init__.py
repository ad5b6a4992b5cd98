"""The combat tracker: turns, attacks, wounds and lasting effects, for any d20 game and for Tirae."""
