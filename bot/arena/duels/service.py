"""Starting duels: challenges, sparring and group fights. Moves go straight to the match runtime."""

from contextlib import suppress
from dataclasses import replace

from bot.arena.duels.admission import Admission, sponsors
from bot.arena.duels.match_type import DuelMatchType, fight_in
from bot.arena.fighters.rules import Fighter, NoFighter, require_idle
from bot.arena.fighters.service import active_fighter, known_fighter
from bot.arena.nights import repo as night_repo
from bot.arena.nights.rules import Night, contender, require_list_open
from bot.arena.rules.actions import Action, Enlist, Join, Ready
from bot.arena.rules.fighter import stock_fighter
from bot.arena.rules.payout import require_near_ranks
from bot.arena.rules.seating import require_open_to
from bot.arena.rules.state import Fight, Phase, Terms
from bot.arena.rulesets.service import Rulesets
from bot.arena.venues.repo import can_post
from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.dice.randomness import Randomness
from bot.live.delivery import Placement
from bot.matches.game import COMPUTER, require_opponent_exists
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter
from bot.matches.service import Matches
from bot.scheduler import repo as scheduler_repo


class CrossedChallenge(Refusal):
    """The member who was to be challenged has already made the same challenge."""

    def __init__(self, match: MatchRef, place: Placement) -> None:
        super().__init__("They have already challenged you. Press Accept on their challenge.")
        self.match = match
        self.place = place


class Duels:
    def __init__(
        self, matches: Matches, clock: Clock, randomness: Randomness, rulesets: Rulesets, admission: Admission
    ) -> None:
        self._matches = matches
        self._clock = clock
        self._randomness = randomness
        self._rulesets = rulesets
        self._admission = admission

    async def challenge(
        self,
        server_id: int,
        place: Placement,
        member: int,
        opponent: int | None,
        terms: Terms,
        presenter: Presenter,
        *,
        may_list: bool = True,
        may_cross: bool = True,
    ) -> None:
        """With no opponent, anyone may accept. `may_list` is as for `accept`.

        With `may_cross`, raises `CrossedChallenge` if the opponent has already made the same challenge.
        """
        if opponent == member:
            raise Refusal("Your own fighters never meet each other. Challenge someone else, or try /arena spar.")
        require_opponent_exists(opponent)

        async def enter(tx: Transaction, match: Match) -> list[Action]:
            fighter = await active_fighter(tx, server_id, member)
            join = await self._join(tx, match, fighter, [opponent] if opponent else [])
            pair = [fighter]
            if opponent:
                with suppress(NoFighter):  # An opponent with no fighter can make one when they accept.
                    pair.append(await active_fighter(tx, server_id, opponent))
                    if may_cross:
                        await self._require_not_crossed(tx, match, member, pair[1])
                    await self._require_acceptable(tx, match, join, pair[1])
            if may_list and _is_ranked_duel(match, join) and (night := await self._night_taking_fights(tx, server_id)):
                require_list_open(night, fight_in(match)[1], self._clock())
                for one in pair:
                    night.fights.require_unlisted(contender(one))
            return [join]

        source = await self._rulesets.source(server_id)
        await self._matches.open(DuelMatchType, server_id, place, Fight(terms, opponent), enter, presenter, source)

    async def accept(
        self,
        ref: MatchRef,
        step: int | None,
        member: int,
        presenter: Presenter,
        side: int | None = None,
        *,
        may_list: bool = True,
    ) -> None:
        """On an arena night, if `may_list`, a ranked duel goes on the night's list instead of starting."""

        async def enter(tx: Transaction, match: Match) -> list[Action]:
            fight, rules = fight_in(match)
            require_open_to(fight, member)
            fighter = await active_fighter(tx, ref.server_id, member)
            join = replace(await self._join(tx, match, fighter, [one.player for one in fight.combatants]), side=side)
            if not _is_ranked_duel(match, join):
                return [join]
            challenger_id = fight.combatants[0].entrant.fighter_id
            assert challenger_id
            challenger = await known_fighter(tx, ref.server_id, challenger_id)
            await self._admission.require_fit(tx, challenger)
            night = await self._night_taking_fights(tx, ref.server_id) if may_list else None
            if night is None:
                return [join, *await sponsors(tx, rules, [challenger, fighter])]
            require_list_open(night, rules, self._clock())
            pairing = night.fights.enter(contender(challenger), contender(fighter), fight.terms, early=False)
            await night_repo.save(tx, night)
            await scheduler_repo.wake(tx, ref.server_id)
            return [join, Enlist(pairing.number)]

        await self._matches.act(ref, step, enter, presenter)

    async def spar(
        self, server_id: int, place: Placement, member: int, class_key: str | None, terms: Terms, presenter: Presenter
    ) -> None:
        """Against the computer, in that class or a random one. The fight starts at once."""

        async def enter(tx: Transaction, match: Match) -> list[Action]:
            _, rules = fight_in(match)
            if class_key and class_key not in rules.classes:
                raise Refusal("The rules have changed, and that opponent's class is gone. Pick one with /arena spar.")
            join = await self._join(tx, match, await active_fighter(tx, server_id, member), [])
            partner_class = class_key or self._randomness.choice(list(rules.classes))
            partner = stock_fighter(rules, partner_class, join.entrant.stats.rank_points)
            return [join, Join(COMPUTER, partner), Ready(member)]

        opening = Fight(replace(terms, ranked=False))
        source = await self._rulesets.source(server_id)
        await self._matches.open(DuelMatchType, server_id, place, opening, enter, presenter, source)

    async def _night_taking_fights(self, db: Reader, server_id: int) -> Night | None:
        """The open night, unless the bot cannot post in its channel and so could not start the fights on its list."""
        night = await night_repo.open_at(db, server_id, self._clock())
        return night if night and await can_post(db, server_id, night.id) else None

    async def _join(self, db: Reader, match: Match, fighter: Fighter, rivals: list[int]) -> Join:
        fight, rules = fight_in(match)
        member, unranked = fighter.owner_id, None
        require_idle(fighter)
        entrant = await self._admission.entrant(db, rules, fighter)
        if fight.ranked:
            unranked = await self._admission.why_unranked(
                db, fighter.server_id, rules, member, rivals, in_group=fight.terms.is_group
            )
            if not unranked:
                await self._admission.require_fit(db, fighter)
        return Join(member, entrant, unranked)

    async def _require_not_crossed(self, db: Reader, match: Match, challenger: int, opponent: Fighter) -> None:
        if opponent.match_id:
            theirs = await self._matches.storage.load(db, MatchRef(opponent.server_id, opponent.match_id))
            other, _ = fight_in(theirs)
            open_to_us = other.phase is Phase.CHALLENGE and other.invited in (None, challenger)
            if open_to_us and other.terms == fight_in(match)[0].terms:
                raise CrossedChallenge(theirs.ref, Placement(theirs.row.channel_id, theirs.row.parent_id))

    async def _require_acceptable(self, db: Reader, match: Match, challenger: Join, opponent: Fighter) -> None:
        """Refuses a challenge now if the opponent would be refused on accepting it."""
        _, rules = fight_in(match)
        if _is_ranked_duel(match, challenger):
            require_near_ranks(rules, challenger.entrant.stats.rank_points, opponent.rank_points)
            await self._admission.require_fit(db, opponent)


def _is_ranked_duel(match: Match, join: Join) -> bool:
    return fight_in(match)[0].is_ranked_duel and not join.unranked
