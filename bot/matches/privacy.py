"""The privacy hook for matches of every game. A redacted match's log still replays to its state."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import deepcopy
from typing import Any

from pydantic import TypeAdapter

from bot.core import names
from bot.core.errors import DAMAGE
from bot.core.redaction import (
    FORMER_MEMBER,
    REMOVED,
    Json,
    Redaction,
    compact_json,
    has_identity,
    is_only_inside_longer_ids,
    is_readable,
    objects_in,
)
from bot.db.hooks import Leaver, PrivacyHook, Record, skipping_damage
from bot.db.protocols import Reader, Row, Transaction
from bot.db.store import Store
from bot.db.tables import Table
from bot.matches import repo
from bot.matches.match_type import MatchJson, MatchTypes, QuotedText
from bot.matches.presenter import MatchRef
from bot.matches.repo import LogRow, MatchRow
from bot.matches.storage import MatchStorage, Unreadable, enqueue_redraw

MATCHES_PER_TRANSACTION = 5


class MatchPrivacy(PrivacyHook):
    def __init__(self, store: Store, match_types: MatchTypes, storage: MatchStorage) -> None:
        super().__init__([*repo.TABLES, *(table for one in match_types.values() for table in one.tables)])
        self._store = store
        self._match_types = match_types
        self._storage = storage
        self._found = _by_server([])
        # Noted before the search, since the member may play on while it runs.
        self._were_live = _by_server([])
        self._newest_id = 0

    async def find_servers(self, db: Reader, member: int) -> set[int]:
        self._newest_id = await repo.newest_id(db)
        self._were_live = _by_server(await repo.due_by(db, None))
        self._found = _by_server(await repo.search(db, str(member), in_logs=True))
        return self._found.keys() | await super().find_servers(db, member)

    async def export(self, db: Reader, server_id: int, member: int) -> list[Record]:
        records = await super().export(db, server_id, member)
        for match_id in sorted(await self._played(db, server_id, member)):
            if record := await self._export_match(db, MatchRef(server_id, match_id), member):
                records.append(record)
        return records

    async def prepare(self, leaver: Leaver) -> None:
        """Redact the finished matches."""
        db, server_id = self._store.reader, leaver.server_id
        quoted, ids = await self._quoted_text(db, leaver), await self._played(db, server_id, leaver.member)
        for term in (term for text in quoted.values() for term in text.search_terms()):
            ids |= {ref.id for ref in await repo.search(db, term, in_logs=False, server_id=server_id)}
        finished = sorted(ids.difference(await self._recent(db, leaver)))
        for start in range(0, len(finished), MATCHES_PER_TRANSACTION):
            async with self._store.transaction(server_id) as tx:
                for match_id in finished[start : start + MATCHES_PER_TRANSACTION]:
                    await self._redact_match(tx, match_id, leaver, quoted)

    async def leave(self, tx: Transaction, leaver: Leaver) -> None:
        for match_id in await self._recent(tx, leaver):
            async with skipping_damage(tx, leaver.server_id, f"match {match_id}"):
                await self._leave_match(tx, MatchRef(leaver.server_id, match_id), leaver.member)

    async def redact(self, tx: Transaction, leaver: Leaver) -> None:
        quoted = await self._quoted_text(tx, leaver)
        for match_id in await self._recent(tx, leaver):  # Asked again, since leaving may have opened a sequel.
            await self._redact_match(tx, match_id, leaver, quoted)

    def server_record(self, table: Table, row: Row) -> Record:
        record = super().server_record(table, row)
        if table is repo.MATCHES and row["deadline"] is not None:
            record["seed"] = None  # It would foretell the dice, if the server took the bot back.
        return record

    async def stop_server(self, tx: Transaction, server_id: int) -> None:
        await repo.stop_timers(tx, server_id)

    async def _played(self, db: Reader, server_id: int, member: int) -> set[int]:
        """The member's matches. Other tables are asked too, since damage may have taken their id from a match."""
        ids = self._found[server_id] | await repo.seated(db, server_id, member)
        for match_type in self._match_types.values():
            ids |= await match_type.matches_of(db, server_id, member)
        return ids

    async def _recent(self, db: Reader, leaver: Leaver) -> list[int]:
        """The matches that mention the member and are live, or have been since the search began."""
        were_live = self._were_live[leaver.server_id]
        return await repo.mentioning(db, leaver.server_id, leaver.member, were_live, self._newest_id)

    async def _quoted_text(self, db: Reader, leaver: Leaver) -> dict[str, QuotedText]:
        """The member's text that each game's matches may quote, by the game's name."""
        found = {}
        for name, match_type in self._match_types.items():
            if text := await match_type.quoted_text(db, leaver.server_id, leaver.member):
                found[name] = text
        return found

    async def _export_match(self, db: Reader, ref: MatchRef, member: int) -> Record | None:
        """Only the member's own parts of the state, since the whole holds the others' secrets."""
        row, log = await repo.get(db, ref), await repo.log(db, ref.id)
        if row is None or is_only_inside_longer_ids(member, row.opening, row.state, *(one.action for one in log)):
            return None
        match, redaction = self._parse(row, log), Redaction(member, member)
        self._remove_text(row, deepcopy(match), redaction)  # The redaction collects what it would remove.
        return {
            "kind": "matches",
            "server_id": ref.server_id,
            "id": ref.id,
            "game": row.game,
            "created_at": row.created_at,
            "ended_at": row.ended_at,
            "seed": row.seed if row.deadline is None else None,
            "players": (await repo.names_in(db, [ref.id]))[ref.id],
            "you": [part for part in redaction.own_parts(match.state or []) if part is not match.state],
            "your_actions": [
                # A `target` is another member's id.
                {"at": entry.at} | {key: value for key, value in action.items() if key != "target"}
                for entry, action in zip(log, match.actions, strict=True)
                if redaction.own_parts(action or [])
            ],
            "your_words": redaction.removed_texts,
        }

    async def _leave_match(self, tx: Transaction, ref: MatchRef, member: int) -> None:
        try:
            match = await self._storage.load(tx, ref)
        except Unreadable:
            await self._storage.repair(tx, ref)  # Now, so that any refund comes before the member's accounts close.
            return
        if match.row.deadline is None:
            return
        match_type = self._match_types[match.row.game]
        while match.row.deadline is not None and (action := match_type.leave_action(match.state, member)):
            before = match
            match = await self._storage.play(tx, match, [action])
            assert match is not before, "a leave action must change something"
        await enqueue_redraw(tx, ref)
        if match.sequel:
            await enqueue_redraw(tx, match.sequel)

    async def _redact_match(
        self, tx: Transaction, match_id: int, leaver: Leaver, quoted: dict[str, QuotedText]
    ) -> None:
        """A damaged part is erased whole, since nothing tells which of its text is the member's."""
        ref, redaction = MatchRef(leaver.server_id, match_id), Redaction(leaver.member, leaver.stand_in)
        row, log = await repo.get(tx, ref), await repo.log(tx, match_id)
        if row is None:  # Its server has been deleted meanwhile.
            return
        match = self._parse(row, log)
        if match.state is None:
            await self._storage.repair(tx, ref)
            row = await repo.get(tx, ref) or row
            match = self._parse(row, log)
        match_type = self._match_types.get(row.game)
        if match_type and not self._remove_text(row, match, redaction, quoted.get(row.game)):
            _remove_everyones_text(match, match_type.typed_fields)

        def redacted(document: Json) -> str:
            return REMOVED if document is None else compact_json(redaction.replace_member(document))

        state = redacted(match.state)  # First, so that the name on the board is the placeholder without a number.
        await repo.rewrite_states(tx, match_id, redacted(match.opening), state)
        for entry, action, events in zip(log, match.actions, match.events, strict=True):
            new = entry._replace(action=redacted(action), events=redacted(events))
            if new != entry:
                await repo.rewrite_log_entry(tx, match_id, new)
        await repo.replace_player(tx, match_id, leaver.member, leaver.stand_in, FORMER_MEMBER, names.key(FORMER_MEMBER))
        if match_type:
            await match_type.replace_player(tx, ref, leaver.member, leaver.stand_in)

    def _parse(self, row: MatchRow, log: list[LogRow]) -> MatchJson:
        match_type = self._match_types.get(row.game)
        if match_type is None:
            return MatchJson(None, None, [None] * len(log), [None] * len(log))
        return MatchJson(
            state=_parse_or_none(match_type.states, row.state),
            opening=_parse_or_none(match_type.states, row.opening),
            actions=[_parse_or_none(match_type.actions, entry.action) for entry in log],
            events=[_parse_or_none(match_type.events, entry.events) for entry in log],
        )

    def _remove_text(
        self, row: MatchRow, match: MatchJson, redaction: Redaction, quoted: QuotedText | None = None
    ) -> bool:
        """Returns whether the match was whole enough to tell the member's text from the others'."""
        try:
            self._match_types[row.game].redact(match, redaction)
            if quoted:
                quoted.remove_from(match)
        except DAMAGE:
            return False
        return match.state is not None


def _parse_or_none(adapter: TypeAdapter[Any], text: str) -> Json:
    return json.loads(text) if is_readable(adapter, text) else None


def _remove_everyones_text(match: MatchJson, fields: Collection[str]) -> None:
    for part in objects_in(list(match)):
        for key in part.keys() & fields:
            if key == "name" and has_identity(part):
                continue  # The id beside it says whose it is.
            if isinstance(part[key], list):
                part[key] = [REMOVED] * len(part[key])
            elif isinstance(part[key], str) and part[key]:
                part[key] = REMOVED


def _by_server(refs: Iterable[MatchRef]) -> defaultdict[int, set[int]]:
    ids = defaultdict[int, set[int]](set)
    for ref in refs:
        ids[ref.server_id].add(ref.id)
    return ids
