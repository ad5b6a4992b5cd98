"""Finding, reading and rewriting all that is stored about one member."""
