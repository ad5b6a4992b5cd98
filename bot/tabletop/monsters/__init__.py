"""The monsters that members save, and add to fights."""
