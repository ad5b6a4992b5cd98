"""`critfizzle doctor`: the checks that only an operator's own token, database and server can pass."""
