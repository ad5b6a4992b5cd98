"""/settings, /help and the welcome message."""
