"""The rules of the drill."""
