"""Members' characters: rolling, typing, importing and playing them."""
