"""/roll, /r, /odds and /macro."""
