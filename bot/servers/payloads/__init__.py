"""Text that is too long for a button's custom id."""
