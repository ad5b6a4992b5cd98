"""/backgammon, and the controls of its games."""
