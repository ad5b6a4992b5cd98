"""What hosts do to members and fights, and the log of it."""
