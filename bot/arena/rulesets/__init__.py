"""Reading, comparing and storing each server's ruleset."""
