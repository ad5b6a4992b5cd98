"""Characters and monsters for any d20 game, read from a block of text."""
