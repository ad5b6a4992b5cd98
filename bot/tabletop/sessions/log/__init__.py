"""A session's log: writing within quotas, the recap, and the log as a file."""
