"""/check, a DM's calls for checks, and secret rolls."""
