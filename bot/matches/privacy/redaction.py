"""Taking a member out of a match, so that its log still replays to its state."""

import json
from typing import Any

from bot.core import names
from bot.core.errors import DAMAGE
from bot.core.redaction import FORMER_MEMBER, REMOVED, Json, Record, Redaction, has_identity, objects_in
from bot.db.protocols import Transaction
from bot.matches import repo as match_repo
from bot.matches.match_type import MatchType
from bot.matches.presenter import MatchRef
from bot.matches.privacy import repo
from bot.matches.repo import LogRow, MatchRow
from bot.matches.storage import MatchStorage
from bot.privacy.damage import is_readable

Kinds = dict[str, MatchType[Any, Any, Any]]

TYPED_FIELDS = frozenset({"name", "pose", "text", "entrance", "victory", "reason", "title", "unit", "forfeits"})
"""Of every game, those that hold what members type."""


def record_of(kinds: Kinds, row: MatchRow, log: list[LogRow]) -> Record:
    """What is damaged becomes null."""
    kind = kinds.get(row.game)
    if kind is None:
        return Record(None, None, [None] * len(log), [None] * len(log))
    state, opening = (json.loads(one) if is_readable(kind.states, one) else None for one in (row.state, row.opening))
    actions = [json.loads(one.action) if is_readable(kind.actions, one.action) else None for one in log]
    events = [json.loads(one.events) if is_readable(kind.events, one.events) else None for one in log]
    return Record(state, opening, actions, events)


def remove_words(kinds: Kinds, row: MatchRow, record: Record, redaction: Redaction) -> bool:
    """Returns whether the record was whole enough to tell the member's words from the others'."""
    try:
        kinds[row.game].redact(record, redaction)
    except DAMAGE:
        return False
    return record.state is not None


async def redact_match(
    tx: Transaction, kinds: Kinds, records: MatchStorage, ref: MatchRef, redaction: Redaction
) -> None:
    """A damaged part goes whole, since nothing tells which of its text is the member's."""
    row, log = await match_repo.get(tx, ref), await match_repo.log(tx, ref.id)
    if row is None:  # Its server has been deleted meanwhile.
        return
    record = record_of(kinds, row, log)
    if record.state is None:
        await records.repair(tx, ref)
        record = record_of(kinds, row := await match_repo.get(tx, ref) or row, log)
    if not remove_words(kinds, row, record, redaction):
        _remove_everyones_words(record)

    def redacted(document: Json) -> str:
        return REMOVED if document is None else dumped(redaction.applied_to(document))

    state = redacted(record.state)  # First, so that the name that boards show needs no number.
    await repo.save_states(tx, ref.id, redacted(record.opening), state)
    for entry, action, events in zip(log, record.actions, record.events, strict=True):
        new = entry._replace(action=redacted(action), events=redacted(events))
        if new != entry:
            await repo.save_entry(tx, ref.id, new)
    await repo.reseat(tx, ref.id, redaction.member, redaction.stand_in, FORMER_MEMBER, names.key(FORMER_MEMBER))


def _remove_everyones_words(record: Record) -> None:
    """A name beside an id stays, since the id says whose it is."""
    for one in objects_in(list(record)):
        for key in one.keys() & TYPED_FIELDS - ({"name"} if has_identity(one) else set()):
            if isinstance(one[key], list):
                one[key] = [REMOVED] * len(one[key])
            elif isinstance(one[key], str):
                one[key] = one[key] and REMOVED


def dumped(document: Json) -> str:
    """As pydantic writes it, so that what has not changed is not written again."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))
