"""Rebuilding an unreadable match from its opening, seed and log, or calling it off if those are damaged too."""

import logging
from enum import Enum, auto
from typing import Any

from bot.core.errors import DAMAGE, Refusal
from bot.db.protocols import Reader, Transaction
from bot.dice.fair import Face
from bot.matches import repo
from bot.matches.match import load
from bot.matches.match_type import MatchType, MatchTypes
from bot.matches.play import Playthrough
from bot.matches.presenter import MatchRef
from bot.matches.repo import MatchRow

log = logging.getLogger(__name__)


class Unreadable(Refusal):
    def __init__(self, row: MatchRow) -> None:
        super().__init__(damage_notice(row))


def damage_notice(row: MatchRow) -> str:
    was_finished = row.deadline is None and row.called_off_at is None
    outcome = "Its result stands" if was_finished else "It is called off, and any fees and bets are returned"
    return f"This game's record is damaged. {outcome}. The bot's operator can look into it: match {row.id}."


async def replay_log(
    db: Reader, match_type: MatchType[Any, Any, Any], row: MatchRow, face: Face
) -> Playthrough[Any, Any, Any]:
    """Raises one of `DAMAGE` unless every action leads to the events that were logged."""
    game, opening = await match_type.game_of(db, row), match_type.states.validate_json(row.opening)
    replay = Playthrough(game, opening, bytes.fromhex(row.seed), face=face)
    for logged in await repo.log(db, row.id):
        entry = replay.apply(match_type.actions.validate_json(logged.action))
        if entry is None or entry.events != match_type.events.validate_json(logged.events):
            raise ValueError(f"action {logged.version} does not lead to the events that were logged")
    if (replay.version, replay.dice_drawn) != (row.version, row.dice_drawn):
        raise ValueError("its log has gaps")
    return replay


class Repair(Enum):
    SOUND = auto()
    REBUILT = auto()
    UNREADABLE = auto()
    """It cannot be rebuilt. If it was live, it is now called off."""


async def repair(tx: Transaction, match_types: MatchTypes, ref: MatchRef, now: int, face: Face) -> Repair:
    """Store the state that the log replays to. If the replay fails, call off a live match and keep its rows."""
    row = await repo.get(tx, ref)
    if row is None or row.called_off_at:
        return Repair.UNREADABLE
    try:
        stored = await load(tx, match_types, row)
        stored.snapshot()
    except DAMAGE:
        stored = None
    if stored and (row.deadline is None or row.revision != stored.type.revision):
        return Repair.SOUND  # The log of an older revision cannot be replayed.
    try:
        state = (await replay_log(tx, match_types[row.game], row, face)).state
    except DAMAGE:
        if row.deadline is not None:
            await _call_off(tx, match_types, ref, now)
        return Repair.UNREADABLE
    text = match_types[row.game].states.dump_json(state).decode()
    if text == row.state or (stored and stored.state == state):
        return Repair.SOUND
    await repo.set_state(tx, ref.id, text)
    log.error("The state of match %s did not fit its log, so it is rebuilt from its log.", ref.id)
    return Repair.REBUILT


async def _call_off(tx: Transaction, match_types: MatchTypes, ref: MatchRef, now: int) -> None:
    for match_type in match_types.values():  # Even the name of its game may be damaged.
        await match_type.release(tx, ref, now)
    await repo.mark_called_off(tx, ref.id, now)
    log.error("Match %s cannot be read or rebuilt, so it is called off and refunded. Its rows are kept.", ref.id)
