"""The limits on any file that members bring to the table."""

MAX_FILE_SIZE = 1_000_000
MAX_ROWS = 5_000
