"""`critfizzle privacy`: the operator's export and deletion, for a member or a server."""

import asyncio
import os
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bot.core.database_address import Address, display_address
from bot.core.errors import Fatal
from bot.core.workers.pool import Workers
from bot.db import drivers, schema
from bot.db.protocols import ReadSnapshot
from bot.games.pig.strategies import Strategies
from bot.privacy.export import member_entries
from bot.privacy.export_format import CLOSING, SEPARATOR, Entry, heading, line_of
from bot.privacy.repo import server_records
from bot.privacy.repo.deletion_requests import Scope, Status
from bot.privacy.request_client import submit
from bot.privacy.server_export import server_entries
from bot.privacy.subjects import Subject, require_no_other_meaning
from bot.privacy.subjects import read_subject as read_subject
from bot.services import match_types

INTERRUPTED = 130
MAX_NAMES = 10
_COUNTED = {
    "fighters": "fighters",
    "matches": "matches",
    "characters": "characters",
    "sessions": "sessions run",
    "random_tables": "tables",
    "monsters": "monsters",
    "macros": "macros",
}


def export(address: Address, subject: Subject, file: Path | None) -> int:
    file = (file or Path()).expanduser()
    if file.is_dir():
        file /= f"critfizzle-{subject.scope}-{subject.id}.json"
    try:
        with _new_private_file(file) as output:
            count = asyncio.run(_write(address, subject, output))
    except KeyboardInterrupt:
        return INTERRUPTED
    print(f"Wrote {file}, for {subject}. Records: {count}.")
    return 0


@contextmanager
def _new_private_file(file: Path) -> Iterator[BinaryIO]:
    """It is removed again unless it is finished."""
    with _writing(file), open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as output:
        try:
            yield output
            output.flush()
        except BaseException:
            with suppress(OSError):  # Closing writes, to a disk that may be full.
                output.close()
            file.unlink()
            raise


@contextmanager
def _writing(file: Path | str) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise Fatal(f"{file} is already there, and nothing is ever overwritten. Name another with --output.") from None
    except OSError as error:
        raise Fatal(f"Cannot write {file}: {error.strerror}.") from None


async def _write(address: Address, subject: Subject, output: BinaryIO) -> int:
    count = 0
    output.write(heading(subject.scope, subject.id, int(time.time())))
    async with _reading(address, subject) as db:
        async for entry in _entries(db, subject):
            with _writing(output.name):  # Or a full disk would be blamed on the database.
                output.write((SEPARATOR if count else b"") + line_of(entry))
            count += 1
    output.write(CLOSING)
    return count


def delete(address: Address, subject: Subject, *, confirmed: bool) -> int:
    try:
        holdings = asyncio.run(_summary(address, subject))
        if holdings is None:
            print(f"{display_address(address)} holds nothing to delete about {subject}.")
            return 0
        print(f"{display_address(address)} holds this about {subject}:\n{holdings}")
        if not (confirmed or _ask(subject)):
            raise Fatal("Nothing was deleted.")
    except KeyboardInterrupt:
        print("\nNothing was deleted.", file=sys.stderr)
        return INTERRUPTED
    try:
        outcome = asyncio.run(submit(address, subject))
    except KeyboardInterrupt:
        print("\nThe deletion stays asked for. The bot finishes it, and so does this command.", file=sys.stderr)
        return INTERRUPTED
    if outcome.status is Status.IN_USE:
        raise Fatal(f"The bot is still in {subject}, so nothing was deleted. A manager there must remove it first.")
    if outcome.status is not Status.DONE:
        raise Fatal("The deletion failed part of the way. Run `critfizzle check`, and then this command again.")
    print(f"Deleted the data of {subject}. Backups keep it until they are dropped.")
    if outcome.roles_left:
        print(f"Rank roles that could not be taken back, and that a moderator can remove: {outcome.roles_left}.")
    return 0


def _ask(subject: Subject) -> bool:
    if subject.scope is Scope.SERVER:
        print("This is only for a server that has removed the bot. Its members' fighters and characters go too.")
    try:
        return input("Delete it all? This cannot be undone. [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        raise Fatal("\nNothing was deleted, since nobody answered. In a script, add --yes.") from None


async def _summary(address: Address, subject: Subject) -> str | None:
    """With the member's names, so that the operator can see a wrong id. `None` if there is nothing to delete."""
    counts, names, servers = Counter[str](), dict[str, None](), set()
    async with _reading(address, subject) as db:
        if subject.scope is Scope.SERVER:
            counts.update(await server_records.counts(db, subject.id))
        else:
            async for entry in _entries(db, subject):
                if entry["kind"] != "departures":
                    counts[entry["kind"]] += 1
                    servers.add(entry.get("server_id"))
                if entry["kind"] in ("fighters", "characters"):
                    names[entry["name"]] = None
    lines = {"servers": len(servers - {None})} | {label: counts[kind] for kind, label in _COUNTED.items()}
    facts = lines | {"records in all": counts.total(), "names": ", ".join(list(names)[:MAX_NAMES])}
    return "\n".join(f"  {label}: {fact}" for label, fact in facts.items() if fact) if counts else None


def _entries(db: ReadSnapshot, subject: Subject) -> AsyncIterator[Entry]:
    if subject.scope is Scope.SERVER:
        return server_entries(db, subject.id)
    # No match is played, so no worker is started.
    return member_entries(db, match_types(Strategies(Workers()), Workers()), subject.id, int(time.time()))


@asynccontextmanager
async def _reading(address: Address, subject: Subject) -> AsyncIterator[ReadSnapshot]:
    async with drivers.read_snapshot(address) as db:
        if await schema.version(db) < schema.latest():
            raise schema.UnknownSchema("start the bot once, to set it up or upgrade it")
        await schema.require_every_table(db)
        await require_no_other_meaning(db, subject)
        yield db
