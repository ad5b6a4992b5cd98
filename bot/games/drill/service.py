"""Opening and playing a drill, and listing personal bests."""

from dataclasses import dataclass, replace
from functools import partial

from bot.core.paging import Page
from bot.db.protocols import Transaction
from bot.db.store import Service
from bot.dice.randomness import Randomness
from bot.games.drill import repo
from bot.games.drill.match_type import DrillMatchType
from bot.games.drill.repo import Best
from bot.games.drill.rules import Action, DrillState, Phase
from bot.live.delivery import Placement
from bot.matches.game import require_opponent_exists
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter
from bot.matches.service import AlreadyOpen, Matches


@dataclass(frozen=True)
class Bests:
    table: Page[Best]
    own: Best | None


class Drills(Service):
    _randomness: Randomness
    _matches: Matches

    async def open(
        self, server_id: int, place: Placement, join: Action, presenter: Presenter, *, solo: bool, invited: int | None
    ) -> None:
        opening = DrillState(self._randomness.token_bytes(16).hex(), solo, invited)
        await self._matches.open(DrillMatchType, server_id, place, opening, partial(_with_best, join), presenter)

    async def again(self, ref: MatchRef, place: Placement, join: Action, presenter: Presenter) -> None:
        """The same kind of drill, for whoever asks. One of two racers challenges the other."""
        finished = await self._matches.storage.load(self._store.reader, ref)
        played: DrillState = finished.state
        others = [player for player in played.players if player != join.player]
        invited = others[0] if len(played.players) == 2 and len(others) == 1 else None
        require_opponent_exists(invited)

        async def sit(tx: Transaction, match: Match) -> list[Action]:
            for other in await self._matches.storage.live(tx, ref.server_id, DrillMatchType.name):
                row, drill = other.row, other.state
                follows = row.channel_id == place.channel_id and row.created_at >= (finished.row.ended_at or 0)
                if follows and drill.solo == played.solo and drill.players[0] in (*played.players, join.player):
                    has_room = drill.phase is Phase.GATHERING and not drill.solo
                    if join.player in drill.players or (has_room and drill.invited in (None, join.player)):
                        raise AlreadyOpen(other.ref)
            return await _with_best(join, tx, match)

        opening = DrillState(self._randomness.token_bytes(16).hex(), played.solo, invited)
        await self._matches.open(DrillMatchType, ref.server_id, place, opening, sit, presenter)

    async def start_solo(self, ref: MatchRef, step: int, player: int, presenter: Presenter) -> None:
        await self._matches.act(ref, step, partial(_with_best, Action("start_solo", player)), presenter)

    async def answer(self, ref: MatchRef, answer: Action, presenter: Presenter) -> None:
        """Accepted at any step, since an answer names its question."""

        async def in_time(_: Transaction, match: Match) -> list[Action]:
            # End a solo run at its deadline even if the scheduler is late, as after an outage.
            drill, deadline = match.state, match.row.deadline
            late = drill.solo and deadline is not None and deadline <= self._clock()
            return [match.game.timeout(drill), answer] if late else [answer]

        await self._matches.act(ref, None, in_time, presenter)

    async def bests(self, server_id: int, member_id: int, number: int) -> Bests:
        db = self._store.reader
        return Bests(await repo.bests(db, server_id, number), await repo.best_of(db, server_id, member_id))


async def _with_best(action: Action, tx: Transaction, match: Match) -> list[Action]:
    best = await repo.best_of(tx, match.ref.server_id, action.player)
    return [replace(action, best=best.score if best else 0)]
