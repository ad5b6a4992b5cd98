"""Where a database is: the path of a SQLite file, or a PostgreSQL address, which may hold a password."""

import re
from pathlib import Path

Address = str | Path


def is_postgres(address: Address) -> bool:
    return isinstance(address, str) and address.startswith(("postgresql://", "postgres://"))


def display_address(address: Address) -> str:
    """The address without its user, password or options, so that it is safe to log."""
    if not is_postgres(address):
        return str(address)
    # A password that was not percent-encoded may hold any sign, so only a plain host and name are repeated.
    plain = re.fullmatch(r"\w+://(?:[^@?]*@)?([\w.:\[\],-]*(?:/[\w-]*)?)(?:\?[^@]*)?", str(address))
    return f"postgresql://{plain[1] if plain else '…'}"
