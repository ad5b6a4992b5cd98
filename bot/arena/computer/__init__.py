"""The computer's strategies. Each picks a move from a `FightView` and a random generator."""
