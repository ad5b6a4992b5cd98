"""Game systems: the `GameSystem` protocol, one package for each system, and the registry that picks among them."""
