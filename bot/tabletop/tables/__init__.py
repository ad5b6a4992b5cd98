"""Random tables: reading them as people save them, rolling on them, and writing them out."""
