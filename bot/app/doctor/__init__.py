"""`critfizzle doctor`: the checks that only an operator's own token, database and server can pass.

It is safe beside a running bot. It opens no gateway session, sends no commands, and only reads the database.
"""
