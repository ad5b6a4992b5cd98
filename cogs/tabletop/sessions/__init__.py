"""/session and /check."""
