"""A session's log: writing to it within each member's quota, the recap, and the log as a file."""

import asyncio
import io
import re
from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Row, Transaction
from bot.db.store import Service
from bot.tabletop.sessions import repo
from bot.tabletop.sessions.models import Entry, EntryKind, Excerpts, Identity, Participant, Session
from bot.tabletop.sessions.seats import Actor, any_session, party, require_dm, running_session

# In bytes. Each member has a quota, so that nobody can fill the log alone. Members without a seat share one.
DM_QUOTA = 16_000_000
PLAYER_QUOTA = 2_000_000
GUEST_QUOTA = 500_000
NOT_LOGGED = "The session's log has no room for more of your rolls"
_GUESTS = 0
_ROW_OVERHEAD = 100
MAX_FILE_BYTES = 8_000_000  # Discord takes 10 MiB.
_MAX_EXCERPTS = 40
_MAX_SUGGESTED = 100


async def is_at_table(db: Reader, session: Session, member: int) -> bool:
    return member == session.dm_id or member in await repo.players(db, session.id)


async def charge(tx: Transaction, session: Session, member: int, size: int) -> None:
    """Refuses a member whose quota is used up."""
    if await repo.log_usage(tx, session.id, member) >= _quota(session, member):
        raise Refusal(
            "You have used all your room in this session's log, so nothing was done. "
            "The DM can end the session and start another."
        )
    await repo.add_log_usage(tx, session, member, size=size)


async def record(tx: Transaction, session: Session, member: int, entries: Sequence[Entry], now: int) -> None:
    """Logs lines that may not be left out, such as a fight's. If the quota is used up, the action is refused."""
    if entries:
        await charge(tx, session, member, sum(map(_size, entries)))
    for entry in entries:
        await repo.add_line(tx, session, entry, now)


async def record_roll(tx: Transaction, session: Session, entry: Entry, now: int, authors: Collection[int] = ()) -> bool:
    """Logs a roll or sheet change. If there is no room, counts it as left out and returns False.

    These get only half of a member's quota, so that rolling on long tables cannot block their fight.
    """
    if await is_at_table(tx, session, entry.member_id):
        payer, quota = entry.member_id, _quota(session, entry.member_id) // 2
    else:
        payer, quota = _GUESTS, GUEST_QUOTA
    if await repo.log_usage(tx, session.id, payer) >= quota:
        await repo.add_log_usage(tx, session, payer, left_out=1)
        return False
    await repo.add_line(tx, session, entry, now, authors)
    await repo.add_log_usage(tx, session, payer, size=_size(entry))
    return True


async def log_action(
    tx: Transaction, actor: Actor, kind: EntryKind, text: str, now: int, identity: Identity | None = None
) -> None:
    """Adds a line to the log of the channel's session, if one is running."""
    if session := await running_session(tx, actor):
        entry = identity.entry(actor.id, kind, text) if identity else Entry(actor.id, kind, text)
        await record_roll(tx, session, entry, now)


async def log_renames(tx: Transaction, session: Session, now: int) -> None:
    """Call it before logging characters' names. /privacy delete finds a member's old names by these lines."""
    known = await repo.participant_names(tx, session.id)
    for member, character in (await party(tx, session)).items():
        old = known.get(character.id, character.name)
        if old != character.name:
            await repo.add_line(tx, session, rename_entry(member, old, character.name), now)
            await repo.save_participant(tx, session, character.id)


def rename_entry(member: int, old: str, new: str) -> Entry:
    return Identity([old, new]).entry(member, EntryKind.RENAME, f"{old} is now called {new}.")


def _quota(session: Session, member: int) -> int:
    return DM_QUOTA if member == session.dm_id else PLAYER_QUOTA


def _size(entry: Entry) -> int:
    return _ROW_OVERHEAD + sum(len(text.encode()) for text in (entry.text, entry.secret_text, entry.quotes or ""))


@dataclass(frozen=True)
class Recap:
    session: Session
    participants: list[Participant]
    seconds_played: int
    sittings: int
    fights: Excerpts
    notable_rolls: Excerpts
    left_out: int
    """How many entries were dropped for lack of quota."""


class LogPart(NamedTuple):
    """Which file of a log is wanted."""

    session_id: int
    with_secrets: bool
    number: int = 1
    after: int = 0
    """The id of the last line in the file before."""


class LogFile(NamedTuple):
    title: str
    part: LogPart
    name: str
    data: bytes
    next_part: LogPart | None


async def recap_of(db: Reader, session: Session, now: int) -> Recap:
    _, pauses = await repo.count_and_sum_of_times(db, session.id, EntryKind.PAUSE)
    resumed, resumptions = await repo.count_and_sum_of_times(db, session.id, EntryKind.RESUME)
    # Time played is the sum of the times at which sittings ended, less the sum of those at which they began.
    ends = pauses
    if not session.paused_at:
        ends += session.ended_at or now
    return Recap(
        session,
        await repo.participants(db, session.id),
        seconds_played=ends - session.started_at - resumptions,
        sittings=1 + resumed,
        fights=await repo.excerpts(db, session.id, EntryKind.FIGHT, _MAX_EXCERPTS),
        notable_rolls=await repo.excerpts(db, session.id, EntryKind.NOTABLE, _MAX_EXCERPTS),
        left_out=await repo.left_out(db, session.id),
    )


def left_out_notice(count: int) -> str:
    return f"Rolls and sheet changes that the log had no room for: {count:,}." if count else ""


class SessionLog(Service):
    def __post_init__(self) -> None:
        self._downloading: set[int] = set()

    async def suggestions(self, actor: Actor, typed: str) -> list[str]:
        """The latest sessions that a member may read, newest first. An older one's title can be typed."""
        found = await repo.readable_by(self._store.reader, *actor)
        return names.matching(typed, _by_name(found[-_MAX_SUGGESTED:]))

    async def find(self, actor: Actor, typed: str | None) -> Recap:
        """With no name, the channel's latest."""
        db = self._store.reader
        if typed is not None:  # In a thread, since there may be thousands of titles to compare.
            session_id = await asyncio.to_thread(_id_of, typed, await repo.readable_by(db, *actor))
            return await recap_of(db, await any_session(db, actor, session_id), self._clock())
        session = await repo.last_in_channel(db, actor.server_id, actor.channel_id)
        if session is None:
            raise Refusal("This channel has had no session. /session start makes you the DM of one.")
        return await recap_of(db, session, self._clock())

    @asynccontextmanager
    async def download(self, actor: Actor, part: LogPart) -> AsyncIterator[None]:
        """Stay inside this until the file is sent, so that a member never has more than one in memory."""
        await self._readable(actor, part)
        if actor.id in self._downloading:
            raise Refusal("Your last log is still on its way. Ask again when it has come.")
        self._downloading.add(actor.id)
        try:
            yield
        finally:
            self._downloading.remove(actor.id)

    async def _readable(self, actor: Actor, part: LogPart) -> Session:
        session = await any_session(self._store.reader, actor, part.session_id)
        if part.with_secrets or session.channel_id != actor.channel_id:
            require_dm(session, actor)
        return session

    async def log_file(self, actor: Actor, part: LogPart, max_bytes: int) -> LogFile:
        """It reads only as far as one file goes, a few lines at a time."""
        db, session = self._store.reader, await self._readable(actor, part)
        max_bytes, file = min(max_bytes, MAX_FILE_BYTES), io.BytesIO()
        file.write(_heading(session, part, await repo.left_out(db, session.id)).encode())
        day, last, next_part = None, part.after, None
        async for line in repo.log_lines(db, session.id, part.after, with_secrets=part.with_secrets):
            moment = datetime.fromtimestamp(line.at, UTC)
            date = "" if moment.date() == day else f"\n{moment.date()}\n"
            # Indented, so that no text can pose as an entry of its own.
            text = "\n       ".join(line.text.splitlines())
            data = f"{date}{moment.hour:02}:{moment.minute:02}  {text}\n".encode()
            if day and file.tell() + len(data) > max_bytes:
                next_part = part._replace(number=part.number + 1, after=last)
                break
            file.write(data)
            day, last = moment.date(), line.id
        stem = "-".join(re.findall(r"[a-z0-9]+", session.title.lower())) or "session"
        number = f"-{part.number}" if next_part or part.number > 1 else ""
        name = f"{stem}{'-dm' if part.with_secrets else ''}{number}.txt"
        return LogFile(session.title, part, name, file.getvalue(), next_part)


def _heading(session: Session, part: LogPart, left_out: int) -> str:
    title = f"{session.title}, part {part.number}" if part.number > 1 else session.title
    copy = "The DM's copy, with secrets." if part.with_secrets else "The players' copy."
    return "\n".join(filter(None, [title, f"{copy} Times are UTC.", left_out_notice(left_out)])) + "\n"


def _by_name(found: Iterable[Row]) -> dict[str, int]:
    """Each session's id under a name of its own, newest first."""
    ids, seen = {}, Counter[str]()
    for id_, title, started_at in found:
        name = f"{title}, {datetime.fromtimestamp(started_at, UTC):%Y-%m-%d}"
        key = names.key(name)
        seen[key] += 1
        ids[name if seen[key] == 1 else f"{name} ({seen[key]})"] = id_
    return dict(reversed(ids.items()))


def _id_of(typed: str, found: Sequence[Row]) -> int:
    # A bare title means the newest that has it.
    ids: dict[str, int] = {row["title"]: row["id"] for row in found} | _by_name(found)
    return ids[names.find(typed, list(ids), str, missing="There is no session")]
