"""TOML files that people have edited: the operator's config, and a server's ruleset."""
