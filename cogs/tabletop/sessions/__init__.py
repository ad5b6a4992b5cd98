"""/session and its controls."""
