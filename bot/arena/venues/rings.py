"""Calling two fighters to a ring, for a night or a tournament."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.arena.duels.match_type import DuelMatchType, fight_in
from bot.arena.duels.service import Admission, sponsors
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter
from bot.arena.rules.actions import Action, CallOff, Join, Unranked
from bot.arena.rules.state import Competition, CompetitionKind, Fight, Phase, Terms
from bot.arena.rulesets.service import Rulesets
from bot.arena.venues.outbox import PostFight, enqueue
from bot.arena.venues.repo import venues_of
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.matches.game import is_computer
from bot.matches.match import Match
from bot.matches.presenter import MatchRef
from bot.matches.storage import MatchStorage, Unreadable, enqueue_redraw

BUSY_POLL_SECONDS = 10
"""How often to check on a fighter who is in an unrelated fight, whose end sets no wake-up."""


@dataclass(frozen=True)
class RingView:
    number: int
    label: str
    names: tuple[str, ...]
    phase: Phase
    thread_id: int | None


@dataclass
class Rings:
    _storage: MatchStorage
    _rulesets: Rulesets
    _admission: Admission

    async def fight(self, db: Reader, server_id: int, match_id: int) -> Fight | None:
        """`None` if its record is damaged, which must not stop the other fights."""
        match = await self._load(db, server_id, match_id)
        return fight_in(match)[0] if match else None

    async def views(self, db: Reader, server_id: int, match_ids: dict[int, int]) -> list[RingView]:
        """`match_ids` is by ring."""
        views = []
        for ring, match_id in sorted(match_ids.items()):
            if not (match := await self._load(db, server_id, match_id)):
                continue
            fight, row = fight_in(match)[0], match.row
            assert fight.competition
            names = tuple(one.stats.name for one in fight.combatants)
            thread_id = row.channel_id if row.parent_id else None
            views.append(RingView(ring, fight.competition.label, names, fight.phase, thread_id))
        return views

    async def is_free(self, db: Reader, fighter: Fighter) -> bool:
        """Whether the member is fighting nobody but the computer, with any of their fighters."""
        for own in await fighter_repo.ever_owned_by(db, fighter.server_id, fighter.owner_id):
            if own.match_id:
                fight = await self.fight(db, own.server_id, own.match_id)
                if not fight or sum(not is_computer(one.player) for one in fight.combatants) > 1:
                    return False
        return True

    async def call(
        self,
        tx: Transaction,
        ring: int,
        pair: Sequence[Fighter],
        terms: Terms,
        competition: Competition,
        unranked: Unranked | None = None,
    ) -> int:
        """Both must be free. Their sparring and their unanswered challenges end. Returns the match's id."""
        server_id = pair[0].server_id
        for fighter in pair:
            if fighter.match_id:
                await self.call_off(tx, server_id, fighter.match_id, f"{fighter.name} was called to the ring.")
        ruleset = await self._rulesets.version(server_id)
        venue = (await venues_of(tx, server_id))[competition.id]
        actions: list[Action] = [
            Join(one.owner_id, await self._admission.entrant(tx, ruleset.rules, one), unranked) for one in pair
        ]
        if competition.kind is CompetitionKind.NIGHT:
            actions += await sponsors(tx, ruleset.rules, pair)
        ref, opening = MatchRef(server_id, new_id()), Fight(terms, competition=competition)
        match = await self._storage.create(tx, DuelMatchType, ref, venue.place, opening, ruleset.source)
        await self._storage.play(tx, match, actions)
        await enqueue(tx, server_id, PostFight(venue.id, ref.id, ring))
        return ref.id

    async def call_off(self, tx: Transaction, server_id: int, match_id: int, reason: str) -> None:
        match = await self._load(tx, server_id, match_id)
        if match and not fight_in(match)[0].ending:
            await self._storage.play(tx, match, [CallOff(reason)])
            await enqueue_redraw(tx, match.ref)

    async def _load(self, db: Reader, server_id: int, match_id: int) -> Match | None:
        with suppress(Unreadable):
            return await self._storage.load(db, MatchRef(server_id, match_id))
        return None
