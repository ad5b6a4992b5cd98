"""The calculators of /calc."""
