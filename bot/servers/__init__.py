"""What is kept for a server or a member outside any game: settings and button payloads."""
