"""The games outside the Arena, one package each."""
