"""The shop for weapons and items."""
