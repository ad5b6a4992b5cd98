"""What is kept for a while after a member's deletion, so that deleting is no way to cheat."""
