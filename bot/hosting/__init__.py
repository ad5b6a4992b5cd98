"""Use cases: load, call the rules, save. Each action is one transaction."""
