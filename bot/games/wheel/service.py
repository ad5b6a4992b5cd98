"""Opening a wheel, and finding it again."""

from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service
from bot.games.wheel.match_type import WheelMatchType
from bot.games.wheel.rules import Action, WheelState
from bot.live.delivery import Placement
from bot.matches import repo as match_repo
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter, Snapshot
from bot.matches.service import Matches

MAX_IN_A_CHANNEL = 10


class Wheels(Service):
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
