"""The rules of a duel, as pure functions. `game.Duel` is the entry point."""
