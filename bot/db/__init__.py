"""All SQL. Queries keep to what both SQLite and PostgreSQL take."""
