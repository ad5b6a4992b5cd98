"""Placing bets: who may bet, and how much. The pool is part of the fight's state (`bot.arena.rules.bets`)."""

from typing import NamedTuple

from bot.arena.duels import repo
from bot.arena.duels.admission import require_unbarred
from bot.arena.duels.match_type import fight_in
from bot.arena.fighters.rules import Fighter, require_experience, require_idle
from bot.arena.fighters.service import active_fighter
from bot.arena.nights import repo as night_repo
from bot.arena.rules.actions import Bet
from bot.arena.rules.bets import require_may_bet
from bot.arena.rules.payout import fee_of
from bot.arena.rules.view import FightView
from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter, Snapshot
from bot.matches.service import Matches


class BetSlip(NamedTuple):
    """What a member may bet on a fight."""

    match: Snapshot[FightView]
    bettor: Fighter
    max_stake: int


class Bets:
    def __init__(self, store: Store, clock: Clock, matches: Matches) -> None:
        self._store = store
        self._clock = clock
        self._matches = matches

    async def open_fights(self, server_id: int) -> list[Snapshot[FightView]]:
        match_ids = await repo.ranked_under_way(self._store.reader, server_id)
        matches = [await self._matches.look(MatchRef(server_id, match_id)) for match_id in match_ids]
        return [match for match in matches if match.view.takes_bets]

    async def slip(self, ref: MatchRef, member: int, side: int) -> BetSlip:
        """Raises what `place` would, except for the size of the stake."""
        db = self._store.reader
        return await self._slip(db, await self._matches.storage.load(db, ref), member, side)

    async def place(self, ref: MatchRef, member: int, side: int, gold: int, presenter: Presenter) -> None:
        async def stake(tx: Transaction, match: Match) -> list[Bet]:
            _, bettor, max_stake = await self._slip(tx, match, member, side)
            if gold > max_stake:
                kept = " The rest is for the coming fee." if max_stake < bettor.gold else ""
                raise Refusal(f"{bettor.name} can bet up to {max_stake} gp.{kept}")
            return [Bet(member, bettor.id, side, gold)]

        await self._matches.act(ref, None, stake, presenter)

    async def _slip(self, db: Reader, match: Match, member: int, side: int) -> BetSlip:
        fight, rules = fight_in(match)
        require_may_bet(fight, member, side)
        bettor = await active_fighter(db, match.row.server_id, member)
        await require_unbarred(db, bettor, self._clock())
        require_experience(rules, bettor, "bet")
        if bettor.debt:
            raise Refusal(f"{bettor.name} owes the Arena {bettor.debt} gp, and cannot bet while in debt.")
        max_stake = bettor.gold - await self._coming_fee(db, bettor, rules.economy.entry_fee)
        if max_stake < 1:
            raise Refusal(f"{bettor.name} has no gold to bet{', beyond the coming fee' if bettor.gold else ''}.")
        return BetSlip(match.snapshot(), bettor, max_stake)

    async def _coming_fee(self, db: Reader, bettor: Fighter, listed_fee: int) -> int:
        """Gold that may not be staked, because the bettor's own listed or announced fight will need it."""
        night = await night_repo.current(db, bettor.server_id, self._clock())
        listing = night.fights.listing_of(bettor.owner_id) if night else None
        fee = listed_fee if listing and any(one.fighter_id == bettor.id for one in listing.pair) else 0
        if bettor.match_id is None:
            return fee
        fight, rules = fight_in(await self._matches.storage.load(db, MatchRef(bettor.server_id, bettor.match_id)))
        own = fight.seated(bettor.owner_id)
        if fight.round:
            require_idle(bettor)
        guild_pays = own and own.banner and own.banner.pays
        return fee if guild_pays else fee + fee_of(fight, rules)
