"""What hosts and members do about a tournament: call one, enter, check in, leave, cancel, and look at the bracket."""

from dataclasses import dataclass, replace

from bot.arena.duels.service import require_unbarred
from bot.arena.fighters.rules import require_idle
from bot.arena.fighters.service import active_fighter, return_gold_to_arena
from bot.arena.ledger import repo as ledger_repo
from bot.arena.moderation.rules import Act, Host
from bot.arena.moderation.service import log_act
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import CompetitionKind
from bot.arena.rulesets.service import Rulesets
from bot.arena.tournaments import repo
from bot.arena.tournaments.picture import bracket_picture
from bot.arena.tournaments.repo import TournamentRow
from bot.arena.tournaments.rules import Entry, Stage, Tournament, TournamentOptions
from bot.arena.venues.repo import can_post, save_venue, venue_place
from bot.arena.venues.rings import Rings, RingView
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

PICTURE_SECONDS = 20
NO_POWER = "None"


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
    _rings: Rings
    _workers: Workers

    async def view(self, server_id: int, tournament_id: int | None = None) -> TournamentView:
        """By default, of the latest."""
        db = self._store.reader
        row = await (repo.get(db, server_id, tournament_id) if tournament_id else repo.latest(db, server_id))
        if row is None:
            raise Refusal("This server has had no tournament yet. A host calls one with /tournament create.")
        rings = await self._rings.views(db, server_id, {ring: one.match_id for ring, one in row.state.rings.items()})
        return TournamentView(row.id, await self._rulesets.of(server_id), row.state, rings)

    async def origin(self, server_id: int, tournament_id: int | None = None) -> tuple[Placement | None, list[int]]:
        """Where it is being held, if it still is, and the members who are entered. By default, of the latest."""
        db = self._store.reader
        row = await (repo.get(db, server_id, tournament_id) if tournament_id else repo.latest(db, server_id))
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
        self, host: Host, place: Placement, charter: TournamentOptions, minutes: int, power: str | None
    ) -> Act:
        """`power` is a name from `power_choices`; by default the first."""
        now, rules = self._clock(), await self._rulesets.of(host.server_id)
        lowest, highest = rules.economy.tournament_fee
        if not lowest <= charter.fee <= highest:
            raise Refusal(f"A tournament's fee is {lowest} to {highest} gp.")
        offered = power_choices(rules)
        power = names.find(power or next(iter(offered)), list(offered), str, missing="There is no Tournament Power")
        charter = replace(charter, name=names.validate(charter.name), power=offered[power])
        async with self._store.transaction(host.server_id) as tx:
            if other := await repo.live(tx, host.server_id):
                raise Refusal(f"{other.state.charter.name} is not over, and it is one tournament at a time.")
            stage = Stage.CHECK_IN if minutes * 60 <= rules.timers.check_in else Stage.SIGN_UP
            row = TournamentRow(new_id(), host.server_id, Tournament(charter, now + minutes * 60, stage))
            await repo.save(tx, row)
            await save_venue(
                tx,
                Venue(row.id, host.server_id, CompetitionKind.TOURNAMENT, place.channel_id, place.parent_id, host.id),
            )
            what = f"called the tournament {charter.name}, at {charter.fee} gp"
            return await log_act(tx, host, what, now, tournament=row)

    async def start_early(self, host: Host) -> Act:
        """Open the check-in now or, if it is open, start with those who have checked in."""
        now, timers = self._clock(), (await self._rulesets.of(host.server_id)).timers
        async with self._store.transaction(host.server_id) as tx:
            row = await _require_live(tx, host.server_id)
            state = row.state
            if state.stage is Stage.RUNNING:
                raise Refusal(f"{state.charter.name} has already started.")
            state.require_enough_to_start()
            signing_up = state.stage is Stage.SIGN_UP
            state.starts_at = now + (timers.check_in if signing_up else 0)
            await repo.save(tx, row)
            verb = "opened the check-in of" if signing_up else "started"
            return await log_act(tx, host, f"{verb} {state.charter.name}", now, tournament=row)

    async def cancel(self, host: Host) -> Act:
        host.require_reason()
        now = self._clock()
        async with self._store.transaction(host.server_id) as tx:
            row = await _require_live(tx, host.server_id)
            if row.state.bracket and row.state.entry_of(host.id) and await can_post(tx, host.server_id, row.id):
                raise Refusal("You are in this tournament's draw, so it takes another host to cancel it.")
            reason = f"A host cancelled {row.state.charter.name}: {host.why}"
            for booking in row.state.rings.values():
                await self._rings.call_off(tx, host.server_id, booking.match_id, reason)
            await call_off_tournament(tx, row, reason, now)
            what = f"cancelled {row.state.charter.name}, with all fees returned"
            return await log_act(tx, host, what, now, tournament=row)

    async def join(self, server_id: int, member: int, tournament_id: int | None = None) -> tuple[Tournament, Entry]:
        """Enter the active fighter or, for one who is entered, check in."""
        now = self._clock()
        async with self._store.transaction(server_id) as tx:
            row = await _require_live(tx, server_id, tournament_id)
            state, charter, entry = row.state, row.state.charter, row.state.entry_of(member)
            if entry:
                if state.stage is Stage.CHECK_IN:
                    entry.checked_in = True
            else:
                fighter = await active_fighter(tx, server_id, member)
                entry = Entry(member, fighter.id, fighter.name)
                state.enter(entry)
                require_idle(fighter)
                await require_unbarred(tx, fighter, now)
                if fighter.gold < charter.fee:
                    raise Refusal(
                        f"The fee is {charter.fee} gp and cannot be borrowed. {fighter.name} has {fighter.gold}."
                    )
                await charge_fee(tx, row, entry, 0 if charter.fee_per_match else charter.fee, now)
            await repo.save(tx, row)
            await scheduler_repo.wake(tx, server_id)
        return state, entry

    async def leave(self, server_id: int, member: int, tournament_id: int | None = None) -> Tournament:
        """Before the start the fee comes back. After it, every remaining match is a walkover."""
        async with self._store.transaction(server_id) as tx:
            row = await _require_live(tx, server_id, tournament_id)
            state, entry = row.state, row.state.entry_of(member)
            if entry is None or not state.still_has(member):
                raise Refusal(f"You have no matches to come in {state.charter.name}.")
            if state.bracket is None:
                await refund_fee(tx, row, entry, entry.paid, self._clock())
                state.entries.remove(entry)
            elif (seed := state.entries.index(entry)) in state.in_rings:
                raise Refusal("Your match is in a ring. Finish it or use /arena forfeit, and then leave.")
            else:
                state.bracket.give_up(seed)
            await repo.save(tx, row)
            await scheduler_repo.wake(tx, server_id)
        return state


async def _require_live(db: Reader, server_id: int, tournament_id: int | None = None) -> TournamentRow:
    row = await repo.live(db, server_id)
    if tournament_id and not (row and row.id == tournament_id):
        raise Refusal("That tournament is over.")
    if row is None:
        raise Refusal("No tournament is on. A host calls one with /tournament create.")
    return row


async def charge_fee(tx: Transaction, row: TournamentRow, entry: Entry, gold: int, now: int) -> None:
    """Fees are held in an account with the tournament's id, and its prizes come only from there."""
    entry.paid += gold
    await ledger_repo.transfer(tx, row.server_id, entry.fighter_id, row.id, gold, "tournament_fee", at=now)


async def refund_fee(tx: Transaction, row: TournamentRow, entry: Entry, gold: int, now: int) -> None:
    entry.paid -= gold
    await pay_from_pot(tx, row, entry, gold, "tournament_refund", now)


async def pay_from_pot(tx: Transaction, row: TournamentRow, entry: Entry, gold: int, reason: str, now: int) -> None:
    await ledger_repo.transfer(tx, row.server_id, row.id, entry.fighter_id, gold, reason, at=now)
    if is_stand_in(entry.member):
        await return_gold_to_arena(tx, row.server_id, entry.fighter_id, now)


async def call_off_tournament(tx: Transaction, row: TournamentRow, reason: str, now: int) -> None:
    """End the tournament, and refund every fee."""
    for entry in row.state.entries:
        await refund_fee(tx, row, entry, entry.paid, now)
    row.state.stage, row.state.called_off, row.state.rings = Stage.OVER, reason, {}
    await repo.save(tx, row._replace(ended_at=now))
