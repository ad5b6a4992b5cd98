"""A DM's session in a channel: its players, options, awards and log."""
