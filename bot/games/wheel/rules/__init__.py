"""The rules of the wheel."""
