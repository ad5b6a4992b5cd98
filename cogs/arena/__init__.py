"""The Arena's commands, buttons and cards."""
