"""The limits on any file that members bring to the table."""

LARGEST_FILE = 1_000_000
MOST_ROWS = 5_000
