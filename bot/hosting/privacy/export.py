"""All that is stored about a member, as JSON files. They hold no other member's id, and nobody else's secret."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from dataclasses import asdict

from bot.hosting.clock import Clock
from bot.hosting.evening.chronicle import Happening
from bot.hosting.privacy.match_redaction import Kinds, record_of, remove_words
from bot.hosting.privacy.traces import Traces
from bot.hosting.redaction import Json, Redaction, objects_in
from bot.store import combats, departures, matches, players, sessions
from bot.store.database import Store
from bot.store.matches import MatchRef
from bot.store.privacy import holdings, session_records
from bot.store.session import Reader, Row

FORMAT = 1
_LARGEST_EXACT = 2**53
"""Many JSON readers round a larger number, so ids are written as text."""
_HEADING_BYTES = 200
_JSON_COLUMNS = {"build", "sheet", "options", "refers_to"}
_OWN_SECRETS = (Happening.SECRET, "table")
"""The lines of a session's log whose secret is one that their author was shown."""

Entry = dict[str, Json]


class Exports:
    def __init__(self, store: Store, clock: Clock, kinds: Kinds) -> None:
        self._db = store.reader
        self._clock = clock
        self._kinds = kinds

    async def files(self, member: int, largest: int) -> list[bytes]:
        """At least one. Each is a whole JSON document, of at most `largest` bytes unless one record is larger."""
        entries = [entry async for entry in self._entries(member)]
        return await asyncio.to_thread(_packed, entries, member, self._clock(), largest)

    async def _entries(self, member: int) -> AsyncIterator[Entry]:
        db = self._db
        for table, rows in (await holdings.personal_rows(db, member)).items():
            for row in rows:
                yield {"kind": table} | dict(row)
        for server_id in await departures.servers_left(db, member):
            departure = await departures.of(db, server_id, member)
            yield {"kind": "departures", "server_id": server_id} | departure._asdict()
        for server_id, match_ids in (await Traces.of(db, member)).match_ids.items():
            for part in (_rows, _places_in_documents, _combatants):
                async for entry in part(db, server_id, member):
                    yield entry
            for match_id in match_ids:
                yield await self._match(MatchRef(server_id, match_id), member)

    async def _match(self, ref: MatchRef, member: int) -> Entry:
        """Never the state, which holds the others' secrets, but only the member's own parts of it."""
        row, log = await matches.get(self._db, ref), await matches.log(self._db, ref.id)
        assert row
        record, redaction = record_of(row, log), Redaction(member, member)
        entry = {
            "kind": "matches",
            "server_id": ref.server_id,
            "id": ref.id,
            "game": row.game,
            "created_at": row.created_at,
            "ended_at": row.ended_at,
            "seed": row.seed if row.deadline is None else None,
            "players": (await players.names_in(self._db, [ref.id]))[ref.id],
            "you": [part for part in redaction.theirs(record.state or []) if part is not record.state],
            "your_actions": [
                # A `target` is another member's id.
                {"at": logged.at} | {key: value for key, value in action.items() if key != "target"}
                for logged, action in zip(log, record.actions, strict=True)
                if redaction.theirs(action or [])
            ],
        }
        remove_words(self._kinds[row.game], record_of(row, log), redaction)
        return entry | {"your_words": redaction.words_removed}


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
    entry: Entry = {"kind": table}
    for name, value in dict(row).items():
        if (table, name) in holdings.SHARED and value not in (None, member):
            value = "another member"
        # A session's log has a `kind` of its own.
        entry["about" if name == "kind" else name] = json.loads(value) if name in _JSON_COLUMNS else value
    return entry


async def _places_in_documents(db: Reader, server_id: int, member: int) -> AsyncIterator[Entry]:
    for column in holdings.DOCUMENTS:
        for key, stored in (await holdings.documents(db, column, server_id, str(member))).items():
            theirs = [one for one in objects_in(json.loads(stored)) if member in one.values()]
            yield {"kind": column.table, "server_id": server_id, "id": key, "you": theirs}


async def _combatants(db: Reader, server_id: int, member: int) -> AsyncIterator[Entry]:
    for session_id in await session_records.attended(db, server_id, member):
        session = await sessions.get(db, server_id, session_id)
        if session and (fight := await combats.of(db, session)) and (own := fight.state.played_by(member)):
            yield {"kind": "combats", "server_id": server_id, "session_id": session_id, "you": asdict(own)}


def _packed(entries: Iterable[Entry], member: int, now: int, largest: int) -> list[bytes]:
    """One record to a line."""
    parts: list[list[bytes]] = [[]]
    room = largest - _HEADING_BYTES
    for entry in entries:
        line = json.dumps(_portable(entry), ensure_ascii=False).encode()
        if parts[-1] and len(line) + 2 > room:
            parts.append([])
            room = largest - _HEADING_BYTES
        parts[-1].append(line)
        room -= len(line) + 2
    heading = f'{{"format": {FORMAT}, "member": "{member}", "made_at": {now}, "parts": {len(parts)}'
    return [
        f'{heading}, "part": {number}, "records": [\n'.encode() + b",\n".join(lines) + b"\n]}\n"
        for number, lines in enumerate(parts, 1)
    ]


def _portable(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _portable(part) for key, part in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_portable(part) for part in value]
    return str(value) if isinstance(value, int) and value > _LARGEST_EXACT else value
