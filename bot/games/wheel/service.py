"""Opening a wheel, finding it again, and reading what members type for one."""

import re
import unicodedata
from dataclasses import dataclass

from bot.core import names
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store
from bot.games.wheel.match_type import WheelMatchType
from bot.games.wheel.rules import MAX_AMOUNT, Action, WheelState
from bot.live.delivery import Placement
from bot.matches import repo as match_repo
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter, Snapshot
from bot.matches.service import Matches

MAX_FORFEITS = 12
MAX_FORFEIT_LENGTH = 80
MAX_IN_A_CHANNEL = 10

_WHOLE_NUMBER = r"(\d{1,9}|[1-9]\d{0,2}(?:[, ]\d{3}){1,2})"


@dataclass
class Wheels:
    _store: Store
    _matches: Matches

    async def open(self, server_id: int, place: Placement, wheel: WheelState, presenter: Presenter) -> None:
        async def post(tx: Transaction, _: Match) -> list[Action]:
            if len(await _open_in(tx, server_id, place.channel_id)) >= MAX_IN_A_CHANNEL:
                raise Refusal(f"This channel has {MAX_IN_A_CHANNEL} open wheels. Finish one, or use another channel.")
            return [Action("repost", wheel.organiser)]

        await self._matches.open(WheelMatchType, server_id, place, wheel, post, presenter)

    async def open_in(self, server_id: int, channel_id: int) -> list[Snapshot[WheelState]]:
        refs = await _open_in(self._store.reader, server_id, channel_id)
        return [await self._matches.snapshot(ref) for ref in refs]


async def _open_in(db: Reader, server_id: int, channel_id: int) -> list[MatchRef]:
    """Oldest first."""
    live = await match_repo.live(db, server_id, WheelMatchType.name)
    return sorted(MatchRef(server_id, row.id) for row in live if row.channel_id == channel_id)


def read_forfeits(typed: str) -> tuple[str, ...]:
    """Split at semicolons and line breaks or, if there are none, at commas that are not inside a number."""
    parts = re.split(r"[;\n；]" if re.search(r"[;\n；]", typed.strip()) else r"(?<!\d),|,(?!\d{3}\b)|[，、]", typed)
    forfeits = tuple(names.tidy(part) for part in parts if names.key(part))
    if not 2 <= len(forfeits) <= MAX_FORFEITS:
        raise Refusal(
            f"A wheel needs 2 to {MAX_FORFEITS} forfeits, and I count {len(forfeits)}."
            " Put commas between them, as in: Pie in the face, Sing a song, Ice bucket"
        )
    seen = set()
    for number, forfeit in enumerate(forfeits, 1):
        if len(forfeit) > MAX_FORFEIT_LENGTH:
            raise Refusal(f"Forfeit {number} has {len(forfeit)} characters. Shorten it to {MAX_FORFEIT_LENGTH}.")
        if names.key(forfeit) in seen:
            raise Refusal(f"“{forfeit}” is there twice, which would split its pledges. List it once.")
        seen.add(names.key(forfeit))
    return forfeits


def read_amount(typed: str, unit: str) -> int:
    """As people write one: 20, $20, 1,500, 20.00, or with the wheel's unit."""
    label = rf"\s*(?:{re.escape(_without_signs(unit).strip())})??\s*"
    # "1.500" is refused: it is one and a half to some, and fifteen hundred to others.
    found = re.fullmatch(
        rf"{label}{_WHOLE_NUMBER}(?:[.,]00?)?{label}", _without_signs(names.tidy(typed)), re.IGNORECASE
    )
    if found and (amount := int(re.sub("[, ]", "", found[1]))) <= MAX_AMOUNT:
        return amount
    raise Refusal(f"A pledge is a whole number up to {MAX_AMOUNT:,}, such as 20.")


def _without_signs(text: str) -> str:
    return "".join(" " if unicodedata.category(char) == "Sc" else char for char in text)
