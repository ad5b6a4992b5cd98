"""/stats, /character and /cast."""
