"""A DM's evening: sessions, checks, combat and random tables."""
