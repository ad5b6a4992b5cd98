"""The odds of a roll, worked out and charted in worker processes."""
