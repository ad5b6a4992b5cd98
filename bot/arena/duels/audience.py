"""What the audience does: bets on a duel, and votes for the roleplay purse."""

from typing import NamedTuple

from bot.arena.duels import repo
from bot.arena.duels.match_type import ROLEPLAY, fight_in
from bot.arena.duels.service import require_unbarred
from bot.arena.fighters.rules import Fighter, require_experience, require_idle
from bot.arena.fighters.service import active_fighter, known_fighter
from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA, Flow
from bot.arena.moderation.rules import Act, Host
from bot.arena.moderation.service import log_act
from bot.arena.nights import repo as night_repo
from bot.arena.rules.actions import Bet
from bot.arena.rules.payout import fee_of, is_early_forfeit, outcomes, require_may_bet
from bot.arena.rules.view import FightView
from bot.arena.rulesets.service import Rulesets
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter, Snapshot
from bot.matches.service import Matches
from bot.matches.storage import MatchStorage

VOTING_SECONDS = 600


class BetSlip(NamedTuple):
    match: Snapshot[FightView]
    bettor: Fighter
    max_stake: int


class Bets(Service):
    """Who may bet, and how much. The pool is part of the fight's state."""

    _matches: Matches

    async def open_fights(self, server_id: int) -> list[Snapshot[FightView]]:
        match_ids = await repo.ranked_under_way(self._store.reader, server_id)
        matches = [await self._matches.snapshot(MatchRef(server_id, match_id)) for match_id in match_ids]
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
        return fee if own and own.guild_pays else fee + fee_of(fight, rules)


class VoteCount(NamedTuple):
    name: str
    votes_missing: int
    gold: int


class Roleplay(Service):
    """The roleplay purse, which a fighter can get once a fight: from a host or, if there is none, by vote."""

    _rulesets: Rulesets
    _storage: MatchStorage

    async def award(self, host: Host, member: int, gold: int | None) -> Act:
        """Pay the purse for the member's last ranked fight. `gold` defaults to the smallest award."""
        minimum, maximum = (await self._rulesets.of(host.server_id)).economy.roleplay_award
        gold = minimum if gold is None else gold
        if not minimum <= gold <= maximum:
            raise Refusal(f"The roleplay purse is {minimum} to {maximum} gp.")
        if member == host.id:
            raise Refusal("It takes another host to award you the roleplay purse.")
        async with self._store.transaction(host.server_id) as tx:
            bout = await repo.last_ranked(tx, host.server_id, member)
            if bout is None:
                raise Refusal("That member has not finished a ranked fight yet.")
            match_id, fighter_id = bout
            fighter = await self._eligible_fighter(tx, MatchRef(host.server_id, match_id), fighter_id)
            await self._pay(tx, match_id, fighter, gold)
            what = f"gave {fighter.name} {gold} gp for roleplay"
            return await log_act(tx, host, what, self._clock(), fighter=fighter)

    async def vote(self, ref: MatchRef, member: int, seat: int) -> VoteCount:
        """The vote that reaches the required number pays the smallest award."""
        now = self._clock()
        async with self._store.transaction(ref.server_id) as tx:
            match = await self._storage.load(tx, ref)
            fight, rules = fight_in(match)
            actor, ended_at = fight.combatants[seat], match.row.ended_at
            played_out = outcomes(fight, rules) and not is_early_forfeit(fight, rules)
            if not (fight.competition and fight.competition.audience_votes and played_out and actor.has_posed):
                raise Refusal("There is no vote on that.")
            assert ended_at
            assert actor.entrant.fighter_id
            if now > ended_at + VOTING_SECONDS:
                raise Refusal(f"The vote closed {VOTING_SECONDS // 60} minutes after the fight.")
            if fight.seated(member):
                raise Refusal("The vote is the audience's, and you were in the ring.")
            voter = await active_fighter(tx, ref.server_id, member)
            await require_unbarred(tx, voter, now)
            require_experience(rules, voter, "vote")
            fighter = await self._eligible_fighter(tx, ref, actor.entrant.fighter_id)
            gold = rules.economy.roleplay_award[0]
            missing = rules.limits.roleplay_votes - await repo.add_vote(tx, *ref, fighter.id, member)
            if missing == 0:
                await self._pay(tx, ref.id, fighter, gold)
        return VoteCount(fighter.name, missing, gold)

    async def _eligible_fighter(self, tx: Transaction, ref: MatchRef, fighter_id: int) -> Fighter:
        fighter = await known_fighter(tx, ref.server_id, fighter_id)
        if fighter.retired_at is not None:
            raise Refusal(f"{fighter.name} has retired since that fight.")
        if Flow(ARENA, fighter.id, ROLEPLAY) in await ledger_repo.paid_in_match(tx, ref.id):
            raise Refusal(f"{fighter.name} already had the roleplay purse for that fight.")
        return fighter

    async def _pay(self, tx: Transaction, match_id: int, fighter: Fighter, gold: int) -> None:
        await ledger_repo.transfer(
            tx, fighter.server_id, ARENA, fighter.id, gold, ROLEPLAY, at=self._clock(), match_id=match_id
        )
