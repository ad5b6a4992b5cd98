"""/guild: fighters who share a treasury."""
