"""Messages that are kept up to date: what went wrong with one, when to try again, and what is still to be shown."""
