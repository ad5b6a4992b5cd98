"""Numbered migrations, in SQL that both databases take. A released one is never edited: add the next number instead."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from importlib import resources

from bot.db.protocols import Reader, Transaction

NO_SERVER = 1
"""For a transaction that concerns no server. Discord's ids are far higher."""


class UnknownSchema(Exception):
    """The database was not written by this release or an earlier one."""


def migrations() -> dict[int, str]:
    files = resources.files(__package__).joinpath("migrations").iterdir()
    return {int(file.name.split("_")[0]): file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


def latest() -> int:
    return max(migrations())


async def version(reader: Reader) -> int:
    """The number of the last migration applied; 0 for an empty database."""
    tables = await reader.tables()
    if not tables:
        return 0
    if "critfizzle_schema" not in tables:
        raise UnknownSchema("it belongs to another program")
    if not (found := await reader.count("SELECT COALESCE(MAX(version), 0) FROM critfizzle_schema")):
        raise UnknownSchema("it has lost the record of its version")
    if found > latest():
        raise UnknownSchema(
            f"a newer Critfizzle wrote it (schema {found}; this one knows {latest()}), so upgrade Critfizzle"
        )
    return found


async def require_every_table(reader: Reader) -> None:
    current = await version(reader)
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript("\n".join(script for number, script in sorted(migrations().items()) if number <= current))
        due = model.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        if missing := {name for (name,) in due.fetchall()} - await reader.tables():
            raise UnknownSchema(f"it has lost tables ({', '.join(sorted(missing))})")


async def migrate(tx: Transaction, target: int | None = None) -> None:
    current, target = await version(tx), target or latest()
    for number, script in sorted(migrations().items()):
        if current < number <= target:
            for statement in _statements(script):
                await tx.run(statement)
    # Even if nothing changed, so that a read-only file fails now and not at the first move.
    await write_version(tx, target)


async def write_version(tx: Transaction, version: int | None = None) -> None:
    """Rewrite the version. SQLite would skip an update that changes nothing, and so hide a full disk."""
    version = version or await tx.count("SELECT MAX(version) FROM critfizzle_schema")
    await tx.run("DELETE FROM critfizzle_schema")
    await tx.run("INSERT INTO critfizzle_schema VALUES (?)", version)


def _statements(script: str) -> Iterator[str]:
    """Split a script by hand, since `executescript` would commit half-way."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
