"""/wheel, and the controls of its board."""
