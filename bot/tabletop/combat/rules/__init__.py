"""The rules of a fight. They change its state, and report what happened as typed events."""
