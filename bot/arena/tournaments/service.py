"""Tournaments: hosts call them, members enter, and `advance` runs them. None waits on a player without limit."""

from dataclasses import dataclass, replace
from itertools import count

from bot.arena.duels.service import Admission, require_unbarred
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter, require_idle
from bot.arena.fighters.service import active_fighter, known_fighter, return_gold_to_arena
from bot.arena.ledger import repo as ledger_repo
from bot.arena.moderation import repo as moderation_repo
from bot.arena.moderation.rules import Act, Host
from bot.arena.moderation.service import log_act
from bot.arena.rules.actions import Unranked
from bot.arena.rules.payout import are_near_in_rank
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Competition, CompetitionKind, EndingKind
from bot.arena.rulesets.service import Rulesets
from bot.arena.standings.service import rating_of
from bot.arena.tournaments import repo
from bot.arena.tournaments.brackets import Bracket
from bot.arena.tournaments.picture import bracket_picture
from bot.arena.tournaments.repo import TournamentRow
from bot.arena.tournaments.rules import Booking, Entry, Stage, Tournament, TournamentOptions
from bot.arena.venues.outbox import Notice, NoticeType, enqueue
from bot.arena.venues.repo import can_post, save_venue, venue_place
from bot.arena.venues.rings import BUSY_POLL_SECONDS, Rings, RingView
from bot.arena.venues.venue import Venue
from bot.core import names
from bot.core.errors import Refusal
from bot.core.redaction import is_stand_in
from bot.core.workers.pool import Workers
from bot.core.workers.process import JobFailed
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service
from bot.live.delivery import Placement
from bot.scheduler import repo as scheduler_repo
from bot.servers.service import Settings

PICTURE_SECONDS = 20
NO_POWER = "None"
OUTAGE_SECONDS = 60
"""A wake-up that is later than this means an outage, in which nobody could check in or finish a fight."""
BUSY_TIMEOUT_SECONDS = 600
"""How long a match waits for a fighter who is in another fight, before it is a walkover."""


@dataclass(frozen=True)
class TournamentView:
    id: int
    rules: Ruleset
    state: Tournament
    rings: list[RingView]
    picture: bytes | None = None


def power_choices(rules: Ruleset) -> dict[str, str]:
    """The key of each Tournament Power by its name, and last the choice of none."""
    return {spec.name: key for key, spec in rules.specs.items() if spec.trophy} | {NO_POWER: ""}


class Tournaments(Service):
    _rulesets: Rulesets
    _settings: Settings
    _admission: Admission
    _rings: Rings
    _workers: Workers

    async def view(self, server_id: int, tournament_id: int | None = None) -> TournamentView:
        """With no id, it shows the latest tournament."""
        db = self._store.reader
        row = await repo.get(db, server_id, tournament_id)
        if row is None:
            raise Refusal("This server has had no tournament yet. A host calls one with /tournament create.")
        rings = await self._rings.views(db, server_id, {ring: one.match_id for ring, one in row.state.rings.items()})
        return TournamentView(row.id, await self._rulesets.of(server_id), row.state, rings)

    async def origin(self, server_id: int, tournament_id: int | None = None) -> tuple[Placement | None, list[int]]:
        """Where the tournament is held, if it still is, and its members. With no id, it takes the latest."""
        db = self._store.reader
        row = await repo.get(db, server_id, tournament_id)
        if row is None:
            return None, []
        return await venue_place(db, server_id, row.id), [entry.member for entry in row.state.entries]

    async def with_picture(self, view: TournamentView) -> TournamentView:
        """Returns the view unchanged if drawing fails."""
        if view.state.bracket is None:
            return view
        fighters = [entry.name for entry in view.state.entries]
        try:
            png = await self._workers.run(bracket_picture, view.state.bracket, fighters, seconds=PICTURE_SECONDS)
        except JobFailed:
            return view
        return replace(view, picture=png)

    async def create(
        self, host: Host, place: Placement, options: TournamentOptions, minutes: int, power: str | None
    ) -> Act:
        """`power` is a name from `power_choices`; by default the first."""
        now, rules = self._clock(), await self._rulesets.of(host.server_id)
        lowest, highest = rules.economy.tournament_fee
        if not lowest <= options.fee <= highest:
            raise Refusal(f"A tournament's fee is {lowest} to {highest} gp.")
        offered = power_choices(rules)
        power = names.find(power or next(iter(offered)), list(offered), str, missing="There is no Tournament Power")
        options = replace(options, name=names.validate(options.name), power=offered[power])
        async with self._store.transaction(host.server_id) as tx:
            if other := await repo.live(tx, host.server_id):
                raise Refusal(f"{other.state.options.name} is not over, and it is one tournament at a time.")
            stage = Stage.CHECK_IN if minutes * 60 <= rules.timers.check_in else Stage.SIGN_UP
            row = TournamentRow(new_id(), host.server_id, Tournament(options, now + minutes * 60, stage))
            await repo.save(tx, row)
            venue = Venue(row.id, row.server_id, CompetitionKind.TOURNAMENT, place.channel_id, place.parent_id, host.id)
            await save_venue(tx, venue)
            what = f"called the tournament {options.name}, at {options.fee} gp"
            return await log_act(tx, host, what, now, tournament=row)

    async def start_early(self, host: Host) -> Act:
        """Open the check-in now or, if it is open, start with those who have checked in."""
        now, timers = self._clock(), (await self._rulesets.of(host.server_id)).timers
        async with self._store.transaction(host.server_id) as tx:
            row = await _require_live(tx, host.server_id)
            state = row.state
            if state.stage is Stage.RUNNING:
                raise Refusal(f"{state.options.name} has already started.")
            state.require_enough_to_start()
            signing_up = state.stage is Stage.SIGN_UP
            state.starts_at = now + (timers.check_in if signing_up else 0)
            await repo.save(tx, row)
            verb = "opened the check-in of" if signing_up else "started"
            return await log_act(tx, host, f"{verb} {state.options.name}", now, tournament=row)

    async def cancel(self, host: Host) -> Act:
        host.require_reason()
        now = self._clock()
        async with self._store.transaction(host.server_id) as tx:
            row = await _require_live(tx, host.server_id)
            if row.state.bracket and row.state.entry_of(host.id) and await can_post(tx, host.server_id, row.id):
                raise Refusal("You are in this tournament's draw, so it takes another host to cancel it.")
            reason = f"A host cancelled {row.state.options.name}: {host.why}"
            for booking in row.state.rings.values():
                await self._rings.call_off(tx, host.server_id, booking.match_id, reason)
            await self._call_off(tx, row, reason)
            what = f"cancelled {row.state.options.name}, with all fees returned"
            return await log_act(tx, host, what, now, tournament=row)

    async def join(self, server_id: int, member: int, tournament_id: int | None = None) -> tuple[Tournament, Entry]:
        """Enter the active fighter or, for one who is entered, check in."""
        now = self._clock()
        async with self._store.transaction(server_id) as tx:
            row = await _require_live(tx, server_id, tournament_id)
            state, options, entry = row.state, row.state.options, row.state.entry_of(member)
            if entry is None:
                fighter = await active_fighter(tx, server_id, member)
                entry = Entry(member, fighter.id, fighter.name)
                state.enter(entry)
                require_idle(fighter)
                await require_unbarred(tx, fighter, now)
                if fighter.gold < options.fee:
                    raise Refusal(
                        f"The fee is {options.fee} gp and cannot be borrowed. {fighter.name} has {fighter.gold}."
                    )
                await self._charge(tx, row, entry, 0 if options.fee_per_match else options.fee)
            if state.stage is Stage.CHECK_IN:
                entry.checked_in = True
            await repo.save(tx, row)
            await scheduler_repo.wake(tx, server_id)
        return state, entry

    async def leave(self, server_id: int, member: int, tournament_id: int | None = None) -> Tournament:
        async with self._store.transaction(server_id) as tx:
            row = await _require_live(tx, server_id, tournament_id)
            state, entry = row.state, row.state.entry_of(member)
            if entry is None or not state.still_has(member):
                raise Refusal(f"You have no matches to come in {state.options.name}.")
            if state.entries.index(entry) in state.in_rings:
                raise Refusal("Your match is in a ring. Finish it or use /arena forfeit, and then leave.")
            await self._remove(tx, row, entry)
        return state

    async def withdraw(self, tx: Transaction, server_id: int, member: int) -> None:
        """Remove a member who is deleting their data, after collecting the result of their last fight."""
        row = await repo.live(tx, server_id)
        if row and (entry := row.state.entry_of(member)):
            if row.state.bracket:
                await self._collect_results(tx, row, row.state.bracket)
            await self._remove(tx, row, entry)

    async def _remove(self, tx: Transaction, row: TournamentRow, entry: Entry) -> None:
        """Before the start the fee comes back. After it, every remaining match is a walkover."""
        state = row.state
        if state.bracket is None:
            await self._refund(tx, row, entry, entry.paid)
            state.entries.remove(entry)
        elif state.still_has(entry.member):
            state.bracket.give_up(state.entries.index(entry))
        await repo.save(tx, row)
        await scheduler_repo.wake(tx, row.server_id)

    async def advance(self, tx: Transaction, server_id: int) -> list[int]:
        """Do all that is due: check-in, the draw, matches and prizes. Returns the times at which to be called again."""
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
                await self._call_off_with_notice(tx, row, str(too_few))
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

    async def _open_check_in(self, tx: Transaction, rules: Ruleset, row: TournamentRow) -> None:
        state, now = row.state, self._clock()
        if now > state.starts_at - rules.timers.check_in + OUTAGE_SECONDS:
            state.starts_at = now + rules.timers.check_in
        state.stage = Stage.CHECK_IN
        missing = tuple(entry.member for entry in state.entries if not entry.checked_in)
        text = f"{state.options.name} starts in {round((state.starts_at - now) / 60)} min. Check in to keep your place."
        await enqueue(tx, row.server_id, Notice(row.id, NoticeType.CHECK_IN, text, missing))

    async def _create_bracket(self, tx: Transaction, row: TournamentRow) -> None:
        """Seeded by rank points, then by the season's rating, then by who entered first."""
        state, server_id, now = row.state, row.server_id, self._clock()
        strength = {}
        for entry in state.entries:
            if entry.checked_in:
                fighter = await known_fighter(tx, server_id, entry.fighter_id)
                rating = await rating_of(tx, server_id, entry.member, now)
                strength[entry.member] = (fighter.rank_points, rating.rating)
            else:
                await self._refund(tx, row, entry, entry.paid)
        present = [entry for entry in state.entries if entry.checked_in]
        state.entries = sorted(present, key=lambda entry: strength[entry.member], reverse=True)
        state.stage, state.bracket = Stage.RUNNING, Bracket.create(state.options.format, len(present))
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
                    await self._refund(tx, row, state.entries[seed], booking.fee)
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
            fee = state.options.fee if state.options.fee_per_match and not tie.draws else 0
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
                await self._call(tx, rules, row, place, fee, list(pair.values()))

    async def _call(
        self, tx: Transaction, rules: Ruleset, row: TournamentRow, place: int, fee: int, pair: list[Fighter]
    ) -> None:
        state, (one, other) = row.state, pair
        assert state.bracket
        tie = state.bracket.ties[place]
        for seed in tie.seeds:
            await self._charge(tx, row, state.entries[seed], fee)
        unranked = None
        if not are_near_in_rank(rules, one.rank_points, other.rank_points):
            unranked = Unranked.RANKS_APART
        elif await self._admission.met_too_often(tx, row.server_id, rules, one.owner_id, [other.owner_id]):
            unranked = Unranked.MET_TOO_OFTEN
        ring = next(number for number in count(1) if number not in state.rings)
        competition = Competition(CompetitionKind.TOURNAMENT, row.id, state.round_name(tie))
        match_id = await self._rings.call(tx, ring, pair, state.options.terms, competition, unranked)
        state.rings[ring] = Booking(place, match_id, fee)

    async def _give_prizes(self, tx: Transaction, rules: Ruleset, row: TournamentRow, bracket: Bracket) -> None:
        state, server_id, now = row.state, row.server_id, self._clock()
        state.stage, state.prizes = Stage.OVER, state.shares(rules.economy.runner_up_percent)
        if not state.prizes:
            await self._call_off_with_notice(tx, row, "Nobody was left to win it.")
            return
        for seed, gold in state.prizes:
            await self._pay(tx, row, state.entries[seed], gold, "prize")
        seed, gold = state.prizes[0]
        winner = await known_fighter(tx, server_id, state.entries[seed].fighter_id)
        state.power_won = state.options.power in rules.specs and bracket.has_won_a_fight(seed)
        power = ""
        if state.power_won:
            power = f", and has {rules.specs[state.options.power].name} until the next tournament"
            await _give_power(tx, winner, state.options.power)
        await repo.save(tx, row._replace(ended_at=now, winner_id=winner.id))
        text = f"{winner.name} wins {state.options.name} and {gold} gp{power}."
        await enqueue(tx, server_id, Notice(row.id, NoticeType.TOURNAMENT_OVER, text))

    async def _call_off_with_notice(self, tx: Transaction, row: TournamentRow, reason: str) -> None:
        await self._call_off(tx, row, reason)
        text = f"{row.state.options.name} is off, and every fee is returned. {reason}"
        await enqueue(tx, row.server_id, Notice(row.id, NoticeType.TOURNAMENT_OVER, text))

    async def _call_off(self, tx: Transaction, row: TournamentRow, reason: str) -> None:
        for entry in row.state.entries:
            await self._refund(tx, row, entry, entry.paid)
        row.state.stage, row.state.called_off, row.state.rings = Stage.OVER, reason, {}
        await repo.save(tx, row._replace(ended_at=self._clock()))

    async def _charge(self, tx: Transaction, row: TournamentRow, entry: Entry, gold: int) -> None:
        """Fees are held in an account with the tournament's id, and its prizes come only from there."""
        entry.paid += gold
        now = self._clock()
        await ledger_repo.transfer(tx, row.server_id, entry.fighter_id, row.id, gold, "tournament_fee", at=now)

    async def _refund(self, tx: Transaction, row: TournamentRow, entry: Entry, gold: int) -> None:
        entry.paid -= gold
        await self._pay(tx, row, entry, gold, "tournament_refund")

    async def _pay(self, tx: Transaction, row: TournamentRow, entry: Entry, gold: int, reason: str) -> None:
        await ledger_repo.transfer(tx, row.server_id, row.id, entry.fighter_id, gold, reason, at=self._clock())
        if is_stand_in(entry.member):
            await return_gold_to_arena(tx, row.server_id, entry.fighter_id, self._clock())


async def _require_live(db: Reader, server_id: int, tournament_id: int | None = None) -> TournamentRow:
    row = await repo.live(db, server_id)
    if tournament_id and not (row and row.id == tournament_id):
        raise Refusal("That tournament is over.")
    if row is None:
        raise Refusal("No tournament is on. A host calls one with /tournament create.")
    return row


async def _give_power(tx: Transaction, fighter: Fighter, key: str) -> None:
    await fighter_repo.save(tx, replace(fighter, build=replace(fighter.build, trophy=key)))
