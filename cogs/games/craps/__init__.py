"""/craps, its public board, and each player's private betting slip."""
