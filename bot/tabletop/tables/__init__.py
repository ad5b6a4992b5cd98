"""Random tables that members type or import."""
