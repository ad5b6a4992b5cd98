"""ParsedTable, rolling on and writing random tables, with no database."""
