"""Getting fighters into duels: who may meet whom, and whether it counts."""

import secrets
from contextlib import suppress
from dataclasses import replace

from bot.games.arena.actions import Action, Entrant, Join, Ready, Unranked
from bot.games.arena.duel import Duel, require_open_to
from bot.games.arena.fighter import stats_of
from bot.games.arena.gear import fitted
from bot.games.arena.levelling import stock_fighter
from bot.games.arena.payout import require_near_ranks
from bot.games.arena.ruleset import Ruleset
from bot.games.arena.state import Fight, Phase, Terms
from bot.games.game import COMPUTER
from bot.hosting.clock import Clock
from bot.hosting.duel_kind import DuelKind
from bot.hosting.fighters import Fighter, NoFighter, active_fighter, require_idle
from bot.hosting.matches import Match, Matches
from bot.hosting.presenter import MatchRef, Placement, Presenter
from bot.hosting.rulebook import Rulebook
from bot.hosting.settings import Settings
from bot.refusal import Refusal
from bot.store import bouts, nights, styles
from bot.store.session import Reader, Transaction


class Crossed(Refusal):
    """The member who was to be challenged has already made the same challenge."""

    def __init__(self, match: MatchRef) -> None:
        super().__init__("They have already challenged you. Press Accept on their challenge.")
        self.match = match


class Duels:
    def __init__(self, matches: Matches, clock: Clock, rulebook: Rulebook, settings: Settings) -> None:
        self._matches = matches
        self._clock = clock
        self._rulebook = rulebook
        self._settings = settings

    async def challenge(
        self, server_id: int, place: Placement, member: int, opponent: int | None, terms: Terms, presenter: Presenter
    ) -> None:
        """With no opponent, anyone may accept."""
        if opponent == member:
            raise Refusal("Your own fighters never meet each other. Challenge someone else, or try /arena spar.")

        async def enter(tx: Transaction, match: Match) -> list[Action]:
            join = await self._join(tx, match, member, opponent)
            if opponent:
                with suppress(NoFighter):  # They are offered one when they accept.
                    await self._vet(tx, match, join, await active_fighter(tx, server_id, opponent))
            return [join]

        source = await self._rulebook.source(server_id)
        await self._matches.open(DuelKind, server_id, place, Fight(terms, opponent), enter, presenter, source)

    async def accept(self, ref: MatchRef, step: int | None, member: int, presenter: Presenter) -> None:
        async def enter(tx: Transaction, match: Match) -> list[Action]:
            fight, _ = _duel(match)
            require_open_to(fight, member)
            return [await self._join(tx, match, member, fight.combatants[0].player)]

        await self._matches.act(ref, step, enter, presenter)

    async def spar(
        self, server_id: int, place: Placement, member: int, class_key: str | None, terms: Terms, presenter: Presenter
    ) -> None:
        """Against the computer, in that class or any. There is nobody to wait for, so it starts at once."""

        async def enter(tx: Transaction, match: Match) -> list[Action]:
            _, rules = _duel(match)
            if class_key and class_key not in rules.classes:
                raise Refusal("The rules have changed, and that opponent's class is gone. Pick one with /arena spar.")
            join = await self._join(tx, match, member, None)
            partner = stock_fighter(
                rules, class_key or secrets.choice(list(rules.classes)), join.entrant.stats.rank_points
            )
            return [join, Join(COMPUTER, partner), Ready(member)]

        opening, source = Fight(replace(terms, ranked=False)), await self._rulebook.source(server_id)
        await self._matches.open(DuelKind, server_id, place, opening, enter, presenter, source)

    async def _join(self, db: Reader, match: Match, member: int, opponent: int | None) -> Join:
        (fight, rules), server_id = _duel(match), match.row.server_id
        fighter = await active_fighter(db, server_id, member)
        require_idle(fighter)
        if fighter.build.class_key not in rules.classes:
            raise Refusal(f"{fighter.name} does not fit the rules that this challenge was made under. Make a new one.")
        unranked = await self._why_unranked(db, server_id, rules, member, opponent) if fight.ranked else None
        if fight.ranked and not unranked:
            await self._require_rested(db, fighter)
        build = fitted(rules, fighter.build)
        stats = stats_of(rules, fighter.name, build, fighter.rank_points)
        style = await styles.get(db, fighter.id)
        entrant = Entrant(stats, build.specs, fighter.id, fighter.balance, style.entrance, style.victory)
        return Join(member, entrant, unranked)

    async def _vet(self, db: Reader, match: Match, challenger: Join, opponent: Fighter) -> None:
        """Spare both members a challenge that could not be accepted."""
        fight, rules = _duel(match)
        if opponent.match_id:
            theirs = await self._matches.load(db, MatchRef(opponent.server_id, opponent.match_id))
            other, _ = _duel(theirs)
            open_to_us = other.phase is Phase.CHALLENGE and other.invited in (None, challenger.player)
            if open_to_us and other.terms == fight.terms:
                raise Crossed(theirs.ref)
        if fight.terms.ranked and not challenger.unranked:
            require_near_ranks(rules, challenger.entrant.stats.rank_points, opponent.rank_points)
            await self._require_rested(db, opponent)

    async def _why_unranked(
        self, db: Reader, server_id: int, rules: Ruleset, member: int, opponent: int | None
    ) -> Unranked | None:
        now = self._clock()
        if (await self._settings.of(server_id)).ranked_only_on_nights and not await nights.open_at(db, server_id, now):
            return Unranked.NO_NIGHT
        since = now - rules.limits.ranked_hours * 3600
        if (
            opponent
            and await bouts.ranked_between(db, server_id, member, opponent, since) >= rules.limits.ranked_fights
        ):
            return Unranked.MET_TOO_OFTEN
        return None

    async def _require_rested(self, db: Reader, fighter: Fighter) -> None:
        if fighter.resting_night_id and (await self._settings.of(fighter.server_id)).rest:
            night = await nights.open_at(db, fighter.server_id, self._clock())
            if night and night.id == fighter.resting_night_id:
                raise Refusal(
                    f"{fighter.name} went down tonight and rests until the night ends. "
                    "Sparring is still open (/arena spar), and so is another fighter (/fighter use)."
                )


def _duel(match: Match) -> tuple[Fight, Ruleset]:
    assert isinstance(match.game, Duel)
    return match.state, match.game.rules
