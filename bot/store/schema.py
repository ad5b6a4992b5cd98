"""Numbered migrations. A released one is never edited: add the next number instead."""

import sqlite3
from collections.abc import Iterator
from importlib import resources

from bot.store.session import Reader, Transaction


class UnknownSchema(Exception):
    """The database was not written by this release or an earlier one."""


def migrations() -> dict[int, str]:
    files = resources.files("bot.store").joinpath("migrations").iterdir()
    return {int(file.name.split("_")[0]): file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


async def version(reader: Reader) -> int:
    """The number of the last migration applied; 0 for an empty database."""
    tables = {row["name"] for row in await reader.all("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if not tables:
        return 0
    if "critfizzle_schema" not in tables:
        raise UnknownSchema("it belongs to another program")
    found, known = await reader.count("SELECT MAX(version) FROM critfizzle_schema"), max(migrations())
    if found > known:
        raise UnknownSchema(
            f"a newer Critfizzle wrote it (schema {found}; this one knows {known}), so upgrade Critfizzle"
        )
    return found


async def migrate(tx: Transaction) -> None:
    current = await version(tx)
    for number, script in sorted(migrations().items()):
        if number > current:
            for statement in _statements(script):
                await tx.run(statement)
    # Written even when nothing changed, so that a read-only file fails now and not at the first move.
    await tx.run("UPDATE critfizzle_schema SET version = ?", max(migrations()))


def _statements(script: str) -> Iterator[str]:
    """Split a script by hand, since `executescript` would commit half-way."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
