"""Taking a member out of a match, so that its log still replays to its state."""

import json
from contextlib import suppress
from typing import Any

from bot.hosting import names
from bot.hosting.kinds import Kind
from bot.hosting.recovery import DAMAGE
from bot.hosting.redaction import FORMER_MEMBER, Json, Record, Redaction
from bot.store import matches
from bot.store.matches import LogRow, MatchRef, MatchRow
from bot.store.privacy import match_records
from bot.store.session import Transaction

Kinds = dict[str, Kind[Any, Any, Any]]


def record_of(row: MatchRow, log: list[LogRow]) -> Record:
    """What is damaged becomes null."""
    actions, events = [_loaded(entry.action) for entry in log], [_loaded(entry.events) for entry in log]
    return Record(_loaded(row.state), _loaded(row.opening), actions, events)


def remove_words(kind: Kind[Any, Any, Any], record: Record, redaction: Redaction) -> None:
    """As far as a damaged record allows."""
    with suppress(*DAMAGE):
        kind.redact(record, redaction)


async def redact_match(tx: Transaction, kinds: Kinds, ref: MatchRef, redaction: Redaction) -> None:
    row, log = await matches.get(tx, ref), await matches.log(tx, ref.id)
    assert row
    record = record_of(row, log)
    remove_words(kinds[row.game], record, redaction)

    def redacted(document: Json, stored: str) -> str:
        if document is None:
            return stored.replace(str(redaction.member), str(redaction.stand_in))
        return dumped(redaction.applied_to(document))

    state = redacted(record.state, row.state)  # First, so that the name that boards show needs no number.
    await match_records.save_states(tx, ref.id, redacted(record.opening, row.opening), state)
    for entry, action, events in zip(log, record.actions, record.events, strict=True):
        new = entry._replace(action=redacted(action, entry.action), events=redacted(events, entry.events))
        if new != entry:
            await match_records.save_entry(tx, ref.id, new)
    await match_records.reseat(
        tx, ref.id, redaction.member, redaction.stand_in, FORMER_MEMBER, names.key(FORMER_MEMBER)
    )


def dumped(document: Json) -> str:
    """As pydantic writes it, so that what has not changed is not written again."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


def _loaded(text: str) -> Json:
    try:
        return json.loads(text)
    except ValueError:
        return None
