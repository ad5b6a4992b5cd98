"""Characters in play: building a Tirae one, its gear and levels, and anyone's rest and spells."""
