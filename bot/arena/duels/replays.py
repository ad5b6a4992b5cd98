"""Histories and replays of duels. A replay uses the stored events, so changes to the rules cannot alter it."""

from dataclasses import dataclass
from functools import partial

from bot.arena.duels import repo
from bot.arena.duels.match_type import DuelMatchType
from bot.arena.duels.picture import hit_point_chart
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Bout, Fighter
from bot.arena.rules.events import Event, RoundBegan, RoundEnded
from bot.arena.rules.view import FightView
from bot.core.errors import Refusal
from bot.core.paging import Page, fetch_page
from bot.db.store import Store
from bot.matches.archive.service import Archive
from bot.matches.presenter import MatchRef

GAME = DuelMatchType.name


@dataclass(frozen=True)
class Replay:
    ref: MatchRef
    ended_at: int
    view: FightView
    """The public view of the fight's end, under the ruleset that it was fought with."""
    rounds: list[tuple[Event, ...]]
    """A forfeit goes with the round before it."""
    hit_points: list[list[int]]
    """By seat: at the start, and then after each round."""


@dataclass
class Replays:
    _store: Store
    _archive: Archive

    async def history(self, server_id: int, fighter_id: int, number: int) -> tuple[Fighter, Page[Bout]]:
        """Anyone's fighter, and a page of its finished fights, newest first."""
        db = self._store.reader
        fighter = await fighter_repo.get(db, server_id, fighter_id)
        if fighter is None:
            raise Refusal("I have no record of that fighter.")
        total = await repo.count_decided(db, fighter)
        return fighter, await fetch_page(total, number, partial(repo.decided, db, fighter))

    async def of(self, ref: MatchRef) -> Replay:
        match = await self._archive.finished(ref)
        if match.row.game != GAME:
            raise Refusal("Only duels have replays. /verify exports any game.")
        view: FightView = match.game.view(match.state, None)
        events: list[Event] = await self._archive.events(match)
        starts = [place for place, event in enumerate(events) if isinstance(event, RoundBegan)]
        rounds = [tuple(events[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=False)]
        scores = [event.hp for event in events if isinstance(event, RoundEnded)]
        hit_points = [[fighter.stats.hp, *(score[fighter.seat] for score in scores)] for fighter in view.fighters]
        assert match.row.ended_at is not None
        return Replay(ref, match.row.ended_at, view, rounds, hit_points)

    async def chart(self, replay: Replay) -> bytes | None:
        """A PNG, or `None` if there is no round to draw or drawing fails."""
        return await self._archive.chart(hit_point_chart, replay.hit_points) if replay.rounds else None
