"""/tournament, and a tournament's live board."""
