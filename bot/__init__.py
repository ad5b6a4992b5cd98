"""Critfizzle. Only the names listed in docs/architecture.md are public; every other module may change."""
