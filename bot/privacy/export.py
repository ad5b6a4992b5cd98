"""All that is stored about a member, as JSON files. They hold no other member's id, and nobody else's secret."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict

from bot.arena.departures import repo as departure_repo
from bot.core.clock import Clock
from bot.core.errors import DAMAGE
from bot.core.redaction import Redaction, objects_in
from bot.db.protocols import Reader, Row
from bot.db.store import Store
from bot.matches import repo as match_repo
from bot.matches.archive import repo as archive_repo
from bot.matches.presenter import MatchRef
from bot.matches.privacy.redaction import Kinds, record_of, remove_words
from bot.privacy.export_format import CLOSING, SEPARATOR, Entry, entry_of, heading, line_of
from bot.privacy.repo import holdings
from bot.privacy.traces import Traces
from bot.tabletop.combat import repo as combat_repo
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.models import EntryKind
from bot.tabletop.sessions.privacy import repo as session_privacy_repo

_HEADING_BYTES = 200
_OWN_SECRETS = (EntryKind.SECRET, "table")
"""The lines of a session's log whose secret is one that their author was shown."""


class Exports:
    def __init__(self, store: Store, clock: Clock, kinds: Kinds) -> None:
        self._db = store.reader
        self._clock = clock
        self._kinds = kinds

    async def files(self, member: int, largest: int) -> list[bytes]:
        """At least one. Each is a whole JSON document, of at most `largest` bytes unless one record is larger."""
        now = self._clock()
        entries = [entry async for entry in member_entries(self._db, self._kinds, member, now)]
        return await asyncio.to_thread(_packed, entries, member, now, largest)


async def member_entries(db: Reader, kinds: Kinds, member: int, now: int) -> AsyncIterator[Entry]:
    for table, rows in (await holdings.personal_rows(db, member)).items():
        for row in rows:
            yield {"kind": table} | dict(row)
    for server_id in await departure_repo.servers_left(db, member, now):
        departure = await departure_repo.of(db, server_id, member, now)
        yield {"kind": "departures", "server_id": server_id} | departure._asdict()
    for server_id, match_ids in (await Traces.of(db, member)).match_ids.items():
        for part in (_rows, _places_in_documents, _combatants):
            async for entry in part(db, server_id, member):
                yield entry
        for match_id in match_ids:
            if found := await _match(db, kinds, MatchRef(server_id, match_id), member):
                yield found


async def _match(db: Reader, kinds: Kinds, ref: MatchRef, member: int) -> Entry | None:
    """Never the state, which holds the others' secrets, but only the member's own parts of it."""
    row, log = await match_repo.get(db, ref), await match_repo.log(db, ref.id)
    if row is None or _is_cut_short(member, row.opening, row.state, *(logged.action for logged in log)):
        return None
    record, redaction = record_of(kinds, row, log), Redaction(member, member)
    entry = {
        "kind": "matches",
        "server_id": ref.server_id,
        "id": ref.id,
        "game": row.game,
        "created_at": row.created_at,
        "ended_at": row.ended_at,
        "seed": row.seed if row.deadline is None else None,
        "players": (await archive_repo.names_in(db, [ref.id]))[ref.id],
        "you": [part for part in redaction.theirs(record.state or []) if part is not record.state],
        "your_actions": [
            # A `target` is another member's id.
            {"at": logged.at} | {key: value for key, value in action.items() if key != "target"}
            for logged, action in zip(log, record.actions, strict=True)
            if redaction.theirs(action or [])
        ],
    }
    entry = deepcopy(entry)  # Finding their words removes them from the record.
    remove_words(kinds, row, record, redaction)
    return entry | {"your_words": redaction.words_removed}


def _is_cut_short(member: int, *texts: str) -> bool:
    """Whether a search found the id only inside longer ones, as it does when the operator has missed a digit."""
    found = {number for text in texts for number in re.findall(rf"\d*{member}\d*", text)}
    return bool(found) and str(member) not in found


async def _rows(db: Reader, server_id: int, member: int) -> AsyncIterator[Entry]:
    run = {row["id"] for row in await holdings.rows_of(db, holdings.Column("sessions", "dm_id"), server_id, member)}
    for column in holdings.OWN + holdings.SHARED:
        for row in await holdings.rows_of(db, column, server_id, member):
            entry = _entry(column.table, row, member)
            if column.table == "session_log" and row["session_id"] not in run and row["kind"] not in _OWN_SECRETS:
                del entry["secret_text"]
            yield entry
    for table, rows in (await holdings.rows_of_fighters(db, server_id, member)).items():
        for row in rows:
            yield _entry(table, row, member)


def _entry(table: str, row: Row, member: int) -> Entry:
    others = [name for one, name in holdings.SHARED if one == table and row[name] not in (None, member)]
    return entry_of(table, row) | dict.fromkeys(others, "another member")


async def _places_in_documents(db: Reader, server_id: int, member: int) -> AsyncIterator[Entry]:
    for column in holdings.DOCUMENTS:
        for key, stored in (await holdings.documents(db, column, server_id, str(member))).items():
            theirs = None
            with suppress(*DAMAGE):
                theirs = [one for one in objects_in(json.loads(stored)) if member in one.values()]
            if not _is_cut_short(member, stored):
                yield {"kind": column.table, "server_id": server_id, "id": key, "you": theirs}


async def _combatants(db: Reader, server_id: int, member: int) -> AsyncIterator[Entry]:
    for session_id in await session_privacy_repo.attended(db, server_id, member):
        fight = None
        with suppress(*DAMAGE):
            session = await session_repo.get(db, server_id, session_id)
            fight = await combat_repo.of(db, session) if session else None
        if fight and (own := fight.state.played_by(member)):
            yield {"kind": "combats", "server_id": server_id, "session_id": session_id, "you": asdict(own)}


def _packed(entries: Iterable[Entry], member: int, now: int, largest: int) -> list[bytes]:
    parts: list[list[bytes]] = [[]]
    room = largest - _HEADING_BYTES
    for line in map(line_of, entries):
        if parts[-1] and len(line) + len(SEPARATOR) > room:
            parts.append([])
            room = largest - _HEADING_BYTES
        parts[-1].append(line)
        room -= len(line) + len(SEPARATOR)
    return [
        heading("member", member, now, number, len(parts)) + SEPARATOR.join(lines) + CLOSING
        for number, lines in enumerate(parts, 1)
    ]
