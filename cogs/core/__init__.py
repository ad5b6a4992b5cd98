"""What every feature stands on: the client, message cards, button routing and error replies."""
