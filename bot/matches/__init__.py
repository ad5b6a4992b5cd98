"""The runtime that every game shares: turns, deadlines, logs and boards."""
