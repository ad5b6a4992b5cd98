"""The database: transactions, drivers for SQLite and PostgreSQL, migrations and backups."""
