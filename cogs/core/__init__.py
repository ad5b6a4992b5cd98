"""What every feature's cogs share: the client, message cards, button routing and error replies."""
