"""Runs a tournament: check-in, the draw, the matches and the prizes. Nothing in it waits on a player without limit."""

from dataclasses import dataclass, replace
from itertools import count

from bot.arena.duels.service import Admission
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter
from bot.arena.fighters.service import known_fighter
from bot.arena.moderation import repo as moderation_repo
from bot.arena.rules.actions import Unranked
from bot.arena.rules.payout import are_near_in_rank
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Competition, CompetitionKind, EndingKind
from bot.arena.rulesets.service import Rulesets
from bot.arena.standings.service import rating_of
from bot.arena.tournaments import repo
from bot.arena.tournaments.brackets import Bracket
from bot.arena.tournaments.repo import TournamentRow
from bot.arena.tournaments.rules import Booking, Stage
from bot.arena.tournaments.service import call_off_tournament, charge_fee, pay_from_pot, refund_fee
from bot.arena.venues.outbox import Notice, NoticeType, enqueue
from bot.arena.venues.repo import can_post
from bot.arena.venues.rings import BUSY_POLL_SECONDS, Rings
from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.protocols import Transaction
from bot.scheduler import repo as scheduler_repo
from bot.servers.service import Settings

OUTAGE_SECONDS = 60
"""A wake-up that is later than this means an outage, in which nobody could check in or finish a fight."""
BUSY_TIMEOUT_SECONDS = 600
"""How long a match waits for a fighter who is in another fight, before it is a walkover."""


@dataclass
class TournamentRunner:
    _clock: Clock
    _rulesets: Rulesets
    _settings: Settings
    _admission: Admission
    _rings: Rings

    async def advance(self, tx: Transaction, server_id: int) -> list[int]:
        row = await repo.live(tx, server_id)
        if row is None:
            return []
        rules, state, now = await self._rulesets.of(server_id), row.state, self._clock()
        check_in_due = state.stage is Stage.SIGN_UP and now >= state.starts_at - rules.timers.check_in
        if check_in_due or (state.stage is Stage.CHECK_IN and now > state.starts_at + OUTAGE_SECONDS):
            await self._open_check_in(tx, rules, row)
        if state.stage is Stage.CHECK_IN and now >= state.starts_at:
            try:
                state.require_enough_to_start()
            except Refusal as too_few:
                await self._call_off(tx, row, str(too_few))
                return []
            await self._create_bracket(tx, row)
        if state.bracket:
            await self._collect_results(tx, row, state.bracket)
            if await can_post(tx, server_id, row.id):
                await self._call_matches(tx, rules, row, state.bracket)
            if state.bracket.is_over:
                await self._give_prizes(tx, rules, row, state.bracket)
                return []
        await repo.save(tx, row)
        polls = [now + BUSY_POLL_SECONDS] if state.kept_waiting else []
        return [state.starts_at - rules.timers.check_in, state.starts_at, *polls]

    async def withdraw(self, tx: Transaction, server_id: int, member: int) -> None:
        """Remove a member who is in no fight now. The result of their last one is collected first."""
        row = await repo.live(tx, server_id)
        if not (row and (entry := row.state.entry_of(member))):
            return
        state = row.state
        if state.bracket is None:
            await refund_fee(tx, row, entry, entry.paid, self._clock())
            state.entries.remove(entry)
        else:
            await self._collect_results(tx, row, state.bracket)
            if state.still_has(member):
                state.bracket.give_up(state.entries.index(entry))
        await repo.save(tx, row)
        await scheduler_repo.wake(tx, server_id)

    async def _open_check_in(self, tx: Transaction, rules: Ruleset, row: TournamentRow) -> None:
        state, now = row.state, self._clock()
        if now > state.starts_at - rules.timers.check_in + OUTAGE_SECONDS:
            state.starts_at = now + rules.timers.check_in
        state.stage = Stage.CHECK_IN
        missing = tuple(entry.member for entry in state.entries if not entry.checked_in)
        text = f"{state.charter.name} starts in {round((state.starts_at - now) / 60)} min. Check in to keep your place."
        await enqueue(tx, row.server_id, Notice(row.id, NoticeType.CHECK_IN, text, missing))

    async def _create_bracket(self, tx: Transaction, row: TournamentRow) -> None:
        """Seeded by rank points, then by the season's rating, then by who entered first."""
        state, server_id, now, strength = row.state, row.server_id, self._clock(), {}
        for entry in state.entries:
            if entry.checked_in:
                fighter = await known_fighter(tx, server_id, entry.fighter_id)
                rating = await rating_of(tx, server_id, entry.member, now)
                strength[entry.member] = (fighter.rank_points, rating.rating)
            else:
                await refund_fee(tx, row, entry, entry.paid, now)
        present = [entry for entry in state.entries if entry.checked_in]
        state.entries = sorted(present, key=lambda entry: strength[entry.member], reverse=True)
        state.stage, state.bracket = Stage.RUNNING, Bracket.create(state.charter.format, len(present))
        for last in await repo.won(tx, server_id, 1):  # The last winner's Tournament Power ends now.
            assert last.winner_id
            await _give_power(tx, await known_fighter(tx, server_id, last.winner_id), "")

    async def _collect_results(self, tx: Transaction, row: TournamentRow, bracket: Bracket) -> None:
        state = row.state
        for ring, booking in list(state.rings.items()):
            fight, tie = await self._rings.fight(tx, row.server_id, booking.match_id), bracket.ties[booking.tie]
            if fight and not fight.ending:
                continue
            del state.rings[ring]
            ending = fight.ending if fight else None
            if not ending or not ending.sides:
                for seed in tie.seeds:
                    await refund_fee(tx, row, state.entries[seed], booking.fee, self._clock())
            if not fight or not ending:
                continue  # Its record is damaged, so it is fought again.
            seats = list(zip(tie.seeds, fight.combatants, strict=True))
            if len(ending.sides) > 1:
                bracket.draw(tie)
            elif ending.sides:
                bracket.win(tie, tie.seeds[ending.sides[0]])
            elif ending.how is EndingKind.WITHDRAWN:
                bracket.walk_over(tie, [seed for seed, one in seats if one.player != ending.by])
            elif ending.how is EndingKind.EXPIRED:
                bracket.walk_over(tie, [seed for seed, one in seats if one.ready])
            elif ending.how is EndingKind.ABANDONED:
                bracket.walk_over(tie, [])
            # A match that a host has cancelled is fought again.

    async def _call_matches(self, tx: Transaction, rules: Ruleset, row: TournamentRow, bracket: Bracket) -> None:
        state, now, ring_count = row.state, self._clock(), (await self._settings.of(row.server_id)).rings
        waited, elapsed = state.kept_waiting, min(now - state.looked_at, OUTAGE_SECONDS)
        state.kept_waiting, state.looked_at = {}, now
        seen: set[int] = set()
        # A walkover can make another tie playable, so the list is asked for afresh each time.
        while len(state.rings) < ring_count:
            place = next((place for place in bracket.playable() if place not in seen), None)
            if place is None:
                break
            seen.add(place)
            tie = bracket.ties[place]
            if state.in_rings & set(tie.seeds):
                continue
            pair = {seed: await known_fighter(tx, row.server_id, state.entries[seed].fighter_id) for seed in tie.seeds}
            fee = state.charter.fee if state.charter.fee_per_match and not tie.draws else 0
            busy = [seed for seed, one in pair.items() if not await self._rings.is_free(tx, one)]
            state.kept_waiting |= {seed: waited[seed] + elapsed if seed in waited else 0 for seed in busy}
            present = [
                seed
                for seed, one in pair.items()
                if state.kept_waiting.get(seed, 0) < BUSY_TIMEOUT_SECONDS
                and (seed in busy or one.gold >= fee)
                and await moderation_repo.barred_until(tx, row.server_id, one.owner_id) <= now
            ]
            if len(present) < 2:
                bracket.walk_over(tie, present)
            elif not busy:
                await self._call(tx, rules, row, Booking(place, 0, fee), list(pair.values()))

    async def _call(
        self, tx: Transaction, rules: Ruleset, row: TournamentRow, booking: Booking, pair: list[Fighter]
    ) -> None:
        state, (one, other) = row.state, pair
        assert state.bracket
        tie = state.bracket.ties[booking.tie]
        for seed in tie.seeds:
            await charge_fee(tx, row, state.entries[seed], booking.fee, self._clock())
        met = await self._admission.meetings(tx, row.server_id, rules, one.owner_id)
        unranked = None
        if not are_near_in_rank(rules, one.rank_points, other.rank_points):
            unranked = Unranked.RANKS_APART
        elif met[other.owner_id] >= rules.limits.ranked_fights:
            unranked = Unranked.MET_TOO_OFTEN
        ring = next(number for number in count(1) if number not in state.rings)
        competition = Competition(CompetitionKind.TOURNAMENT, row.id, state.round_name(tie))
        booking.match_id = await self._rings.call(tx, ring, pair, state.charter.terms, competition, unranked)
        state.rings[ring] = booking

    async def _give_prizes(self, tx: Transaction, rules: Ruleset, row: TournamentRow, bracket: Bracket) -> None:
        state, server_id, now = row.state, row.server_id, self._clock()
        state.stage, state.prizes = Stage.OVER, state.shares(rules.economy.runner_up_percent)
        if not state.prizes:
            await self._call_off(tx, row, "Nobody was left to win it.")
            return
        for seed, gold in state.prizes:
            await pay_from_pot(tx, row, state.entries[seed], gold, "prize", now)
        seed, gold = state.prizes[0]
        winner = await known_fighter(tx, server_id, state.entries[seed].fighter_id)
        state.power_won = state.charter.power in rules.specs and bracket.has_won_a_fight(seed)
        power = ""
        if state.power_won:
            power = f", and has {rules.specs[state.charter.power].name} until the next tournament"
            await _give_power(tx, winner, state.charter.power)
        await repo.save(tx, row._replace(ended_at=now, winner_id=winner.id))
        text = f"{winner.name} wins {state.charter.name} and {gold} gp{power}."
        await enqueue(tx, server_id, Notice(row.id, NoticeType.TOURNAMENT_OVER, text))

    async def _call_off(self, tx: Transaction, row: TournamentRow, reason: str) -> None:
        await call_off_tournament(tx, row, reason, self._clock())
        text = f"{row.state.charter.name} is off, and every fee is returned. {reason}"
        await enqueue(tx, row.server_id, Notice(row.id, NoticeType.TOURNAMENT_OVER, text))


async def _give_power(tx: Transaction, fighter: Fighter, key: str) -> None:
    await fighter_repo.save(tx, replace(fighter, build=replace(fighter.build, trophy=key)))
