"""`critfizzle privacy`: the operator's export and deletion, for a member or a server."""

import asyncio
import os
import re
import sys
import time
import unicodedata
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bot.app.offline import read_only, request_deletion
from bot.core.database_address import Address, display_address
from bot.core.errors import Fatal
from bot.db.hooks import tables_of
from bot.db.protocols import ReadSnapshot
from bot.privacy.export import CLOSING, SEPARATOR, heading, line_of
from bot.privacy.repo import Scope, Status
from bot.services import Services

INTERRUPTED = 130
MAX_NAMES = 10
_NAMED_KINDS = ("fighters", "characters")
"""The records by whose names the operator can recognise a member."""
MAX_ID = 2**63 - 1
_DIGITS = r"([1-9][0-9]{16,18})"
"""A deletion finds an id by its value, so a shorter number would be found in scores and times too."""
_PATTERNS = {
    Scope.MEMBER: re.compile(rf"{_DIGITS}|\\?<@!?{_DIGITS}>|@{_DIGITS}|https://[\w.]+/users/{_DIGITS}/?"),
    Scope.SERVER: re.compile(rf"{_DIGITS}|https://[\w.]+/channels/{_DIGITS}(?:/\d+)*/?"),
}
_MENU_ITEMS = {Scope.MEMBER: "Copy User ID", Scope.SERVER: "Copy Server ID"}


class Subject(NamedTuple):
    scope: Scope
    id: int

    def __str__(self) -> str:
        return f"{self.scope} {self.id}"


def parse_subject(words: Sequence[str], *, is_server: bool) -> Subject:
    """Spaces, quotes and the invisible marks that Discord puts around a mention are ignored."""
    scope = Scope.SERVER if is_server else Scope.MEMBER
    visible = [char for char in "".join(words) if not unicodedata.category(char).startswith(("C", "Z"))]
    text = "".join(visible).strip("`'\"“”.,")
    found = _PATTERNS[scope].fullmatch(text)
    if not found or (id_ := int(found[found.lastindex or 0])) > MAX_ID:
        raise Fatal(
            f"“{text[:60]}” is not a {scope}'s id, which has 17 to 19 digits. With Developer Mode on in Discord,"
            f" right-click the {scope} and choose {_MENU_ITEMS[scope]}."
        )
    return Subject(scope, id_)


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
    with (
        _explaining_write_errors(file),
        open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as output,
    ):
        try:
            yield output
            output.flush()
        except BaseException:
            with suppress(OSError):  # Closing writes, to a disk that may be full.
                output.close()
            file.unlink()
            raise


@contextmanager
def _explaining_write_errors(file: Path | str) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise Fatal(f"{file} is already there, and nothing is ever overwritten. Name another with --output.") from None
    except OSError as error:
        raise Fatal(f"Cannot write {file}: {error.strerror}.") from None


async def _write(address: Address, subject: Subject, output: BinaryIO) -> int:
    count = 0
    output.write(heading(subject.scope, subject.id, int(time.time())))
    async with _reading(address, subject) as (db, services):
        read = services.exports.server_records if subject.scope is Scope.SERVER else services.exports.member_records
        async for record in read(db, subject.id):
            with _explaining_write_errors(output.name):  # Or a full disk would be blamed on the database.
                output.write((SEPARATOR if count else b"") + line_of(record))
            count += 1
    output.write(CLOSING)
    return count


def delete(address: Address, subject: Subject, *, confirmed: bool) -> int:
    try:
        summary = asyncio.run(_summary(address, subject))
        if summary is None:
            print(f"{display_address(address)} holds nothing to delete about {subject}.")
            return 0
        print(f"{display_address(address)} holds this about {subject}:\n{summary}")
        if not (confirmed or _ask(subject)):
            raise Fatal("Nothing was deleted.")
    except KeyboardInterrupt:
        print("\nNothing was deleted.", file=sys.stderr)
        return INTERRUPTED
    try:
        outcome = asyncio.run(request_deletion(address, *subject))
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
    async with _reading(address, subject) as (db, services):
        tables = tables_of(services.privacy_hooks())
        if subject.scope is Scope.SERVER:
            counts.update({table.name: await table.count_of_server(db, subject.id) for table in tables})
        else:
            async for record in services.exports.member_records(db, subject.id, with_retained=False):
                counts[record["kind"]] += 1
                servers.add(record.get("server_id"))
                if record["kind"] in _NAMED_KINDS:
                    names[record["name"]] = None
    if not counts.total():
        return None
    facts = {
        "servers": len(servers - {None}),
        **{table.label: counts[table.name] for table in tables if table.label},
        "records in all": counts.total(),
        "names": ", ".join(list(names)[:MAX_NAMES]),
    }
    return "\n".join(f"  {label}: {fact}" for label, fact in facts.items() if fact)


@asynccontextmanager
async def _reading(address: Address, subject: Subject) -> AsyncIterator[tuple[ReadSnapshot, Services]]:
    """Refuses a "member" that is really a channel, say. Replacing its id would break the records that hold it."""
    async with read_only(address) as (db, services):
        if subject.scope is Scope.MEMBER:
            meanings = [what for hook in services.privacy_hooks() for what in await hook.other_meanings(db, subject.id)]
            if "server" in meanings:
                raise Fatal(f"{subject.id} is the id of a server, not of a member. Add --server for all of its data.")
            if meanings:
                raise Fatal(f"{subject.id} is the id of a {meanings[0]}, not of a member.")
        yield db, services
