"""The double-entry ledger that holds all gold."""
