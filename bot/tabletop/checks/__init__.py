"""Checks and saves: a member's own, those that a DM calls for, and secret rolls."""
