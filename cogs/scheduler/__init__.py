"""The loop that drives the scheduler."""
