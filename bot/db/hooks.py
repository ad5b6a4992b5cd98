"""What a feature supplies so that `bot.privacy` and `bot.audit` can cover its data without knowing it."""

import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from bot.core.errors import DAMAGE
from bot.core.redaction import Json, is_only_inside_longer_ids, objects_in
from bot.db.protocols import Reader, Row, Transaction
from bot.db.tables import Table

log = logging.getLogger(__name__)

Record = dict[str, Json]
"""One record of an export. Its `kind` is the name of a table."""


class Findings(NamedTuple):
    """The result of one feature's part of `critfizzle check`."""

    problems: list[str]
    counts: dict[str, int]
    """What was checked, such as {"matches": 12}."""
    note: str = ""


AuditCheck = Callable[[Reader], Awaitable[Findings]]


class Leaver(NamedTuple):
    """A member whose data is being deleted, in one server."""

    server_id: int
    member: int
    stand_in: int
    """The id that replaces theirs."""


class PrivacyHook:
    """A feature's part in exports, deletions and retention. The defaults cover all that its tables declare.

    Each export or deletion gets new hooks, so a hook may remember what it found from one step to the next.
    """

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = tables
        """Each after those that it refers to."""

    async def find_servers(self, db: Reader, member: int) -> set[int]:
        """The servers in which the member has data. It is the first step of their export or deletion."""
        return {server_id for table in self.tables for server_id in await table.servers_with(db, member)}

    async def other_meanings(self, db: Reader, id_: int) -> list[str]:
        """What the id is known to stand for, other than a member."""
        found = []
        for table in self.tables:
            found += [what for column, what in table.other_ids.items() if await table.has_id(db, column, id_)]
        return found

    # A member's export. It must hold no other member's id or secret.

    async def export_personal(self, db: Reader, member: int) -> list[Record]:
        return [record_of(table, row) for table in self.tables for row in await table.personal_rows(db, member)]

    async def export_retained(self, db: Reader, member: int) -> list[Record]:
        """What is still kept from an earlier deletion."""
        return []

    async def export(self, db: Reader, server_id: int, member: int) -> list[Record]:
        records = []
        for table in self.tables:
            records += [record_for(member, table, row) for row in await table.member_rows(db, server_id, member)]
            for key, text in (await table.documents(db, server_id, str(member))).items():
                if not is_only_inside_longer_ids(member, text):
                    records.append(
                        {"kind": table.name, "server_id": server_id, "id": key, "you": _parts_about(member, text)}
                    )
        return records

    # A member's deletion, in this order. Each step must be safe to repeat after a crash.

    async def prepare(self, leaver: Leaver) -> None:
        """Do the bulk of a long job in short transactions, each of which leaves the records consistent."""

    async def granted_roles(self, db: Reader, leaver: Leaver) -> list[int]:
        """The Discord roles to take back."""
        return []

    async def leave(self, tx: Transaction, leaver: Leaver) -> None:
        """Withdraw the member from all that is under way. Every hook does so before any redacts."""

    async def redact(self, tx: Transaction, leaver: Leaver) -> None:
        """Remove the member's names and text. The same transaction then clears the tables' member columns."""

    async def delete_personal(self, tx: Transaction, member: int) -> None:
        for table in self.tables:
            await table.delete_personal(tx, member)

    # A server's export and deletion.

    def server_record(self, table: Table, row: Row) -> Record:
        return record_of(table, row)

    async def stop_server(self, tx: Transaction, server_id: int) -> None:
        """Stop timed work, before the server's rows are deleted."""

    def forget_server(self, server_id: int) -> None:
        """Clear caches, after the server's rows are deleted."""

    # Retention.

    async def delete_expired(self, tx: Transaction, now: int) -> None:
        """Called every hour."""


PrivacyHooks = Callable[[], Sequence[PrivacyHook]]
"""Makes every feature's hook, each after those whose tables it refers to."""


def tables_of(hooks: Iterable[PrivacyHook]) -> list[Table]:
    return [table for hook in hooks for table in hook.tables]


async def find_servers(db: Reader, hooks: Iterable[PrivacyHook], member: int) -> list[int]:
    return sorted({server_id for hook in hooks for server_id in await hook.find_servers(db, member)})


def record_of(table: Table, row: Row) -> Record:
    """A damaged document stays text."""
    record: Record = {"kind": table.name}
    for column, value in dict(row).items():
        if column not in table.hidden:
            record["about" if column == "kind" else column] = value
    for column in table.json:
        with suppress(ValueError):
            record[column] = json.loads(record[column])
    return record


def record_for(member: int, table: Table, row: Row) -> Record:
    """A row as a record of the member's export, with other members' ids hidden."""
    others = [column for column in table.member_columns if row[column] not in (None, member)]
    return record_of(table, row) | dict.fromkeys(others, "another member")


def _parts_about(member: int, document: str) -> list[Json] | None:
    try:
        return [part for part in objects_in(json.loads(document)) if member in part.values()]
    except DAMAGE:
        return None


@asynccontextmanager
async def skipping_damage(tx: Transaction, server_id: int, what: str) -> AsyncIterator[None]:
    """Undo and skip a step of `leave` that meets a damaged record. The stand-in then keeps the member's place."""
    try:
        async with tx.savepoint(DAMAGE):
            yield
    except DAMAGE:  # Logged without the error, which may quote the member.
        log.error("A deletion could not leave %s in server %s. Run `critfizzle check`.", what, server_id)
