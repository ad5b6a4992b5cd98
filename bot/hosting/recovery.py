"""A match whose stored state cannot be read. Its opening, its seed and its log say what that state was."""

from typing import Any

from bot.games.play import Playthrough
from bot.hosting.kinds import Kind
from bot.refusal import Refusal
from bot.store import matches as rows
from bot.store.matches import MatchRow
from bot.store.session import Reader

DAMAGE = (Refusal, ValueError, LookupError, TypeError)
"""What reading or replaying a damaged record raises."""


class Unreadable(Refusal):
    def __init__(self, match_id: int) -> None:
        super().__init__(f"That game's record is damaged, so it is on hold. Tell the bot's operator: match {match_id}.")


async def replayed(db: Reader, kind: Kind[Any, Any, Any], row: MatchRow) -> Playthrough[Any, Any, Any]:
    """Raises one of `DAMAGE` unless every action leads to the events that were logged."""
    replay = Playthrough(await kind.game_of(db, row), kind.states.validate_json(row.opening), bytes.fromhex(row.seed))
    for logged in await rows.log(db, row.id):
        entry = replay.apply(kind.actions.validate_json(logged.action))
        if entry is None or entry.events != kind.events.validate_json(logged.events):
            raise ValueError(f"action {logged.version} does not lead to the events that were logged")
    if (replay.version, replay.dice_drawn) != (row.version, row.dice_drawn):
        raise ValueError("its log has gaps")
    return replay
