"""Sums that DMs get wrong by hand."""
