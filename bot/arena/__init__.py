"""The Arena: duels with secret moves."""
