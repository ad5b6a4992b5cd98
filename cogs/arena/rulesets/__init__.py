"""The cards of /arena rules and /settings ruleset."""
