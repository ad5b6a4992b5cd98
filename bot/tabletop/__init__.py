"""Rules for characters. Nothing here knows Discord, a database or a clock, and dice are handed in."""
