"""Discord only: commands, buttons and message layout, one module or package a feature."""
