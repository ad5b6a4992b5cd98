"""What the cogs of all games share, and /verify."""
