"""How a duel is stored, and what it does to fighters and their gold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Discriminator, TypeAdapter

from bot.games.arena.actions import Action
from bot.games.arena.duel import Duel
from bot.games.arena.events import Event
from bot.games.arena.gear import after_fight
from bot.games.arena.payout import PAYMENT_REASONS, Outcome, Result, outcomes, payments
from bot.games.arena.ruleset import Ruleset
from bot.games.arena.state import Combatant, Fight
from bot.hosting.kinds import Kind, Player
from bot.hosting.rulebook import parsed
from bot.store import bouts, fighters, ledger, nights, styles
from bot.store.fighters import Fighter
from bot.store.matches import MatchRef
from bot.store.session import Reader, Transaction


class DuelKind(Kind[Fight, Action, Event]):
    name = "duel"
    revision = 1
    states = TypeAdapter(Fight)
    actions = TypeAdapter(Annotated[Action, Discriminator("type")])
    events = TypeAdapter(list[Event])

    def build(self, ruleset: str | None) -> Duel:
        assert ruleset
        return Duel(parsed(ruleset))

    def players(self, state: Fight) -> list[Player]:
        return [Player(each.player, each.stats.name) for each in state.combatants] if state.round else []

    async def book(self, tx: Transaction, match: MatchRef, game: Duel, before: Fight, after: Fight, now: int) -> None:
        for _, fighter_id in _members(after.combatants[len(before.combatants) :]):
            await fighters.save(tx, replace(await _fighter(tx, match, fighter_id), match_id=match.id))
        if len(before.combatants) < len(after.combatants) == after.terms.seats:
            for member, fighter_id in _members(after.combatants):
                await bouts.insert(tx, *match, fighter_id, member.player, ranked=after.ranked, at=now)
        for account, reason, gold in _owed(game, after)[len(_owed(game, before)) :]:
            await ledger.transfer(tx, match.server_id, ledger.ARENA, account, gold, reason, at=now, match_id=match.id)
        if after.ending and not before.ending:
            await _settle(tx, match, game, after, now)

    async def portraits(self, db: Reader, state: Fight) -> dict[int, bytes]:
        if not (state.is_introducing or state.ending):
            return {}
        return {member.seat: (await styles.get(db, id_)).portrait for member, id_ in _members(state.combatants)}

    async def misbooked(self, db: Reader, match: MatchRef, game: Duel, state: Fight) -> str | None:
        paid = sorted(line for line in await ledger.paid_in_match(db, match.id) if line[1] in PAYMENT_REASONS)
        owed = sorted(_owed(game, state))
        return None if paid == owed else f"the ledger has {_listed(paid)}, but the rules call for {_listed(owed)}"


def _members(combatants: list[Combatant]) -> Iterator[tuple[Combatant, int]]:
    """Each with the id of its fighter; the computer has none."""
    return ((each, each.entrant.fighter_id) for each in combatants if each.entrant.fighter_id)


def _owed(game: Duel, fight: Fight) -> list[tuple[int, str, int]]:
    accounts = {member.seat: fighter_id for member, fighter_id in _members(fight.combatants)}
    return [(accounts[seat], reason, gold) for seat, reason, gold in payments(fight, game.rules)]


def _listed(lines: list[tuple[int, str, int]]) -> str:
    return ", ".join(f"{reason} {gold:+}" for _, reason, gold in lines) or "nothing"


async def _fighter(db: Reader, match: MatchRef, fighter_id: int) -> Fighter:
    fighter = await fighters.get(db, match.server_id, fighter_id)
    assert fighter
    return fighter


async def _settle(tx: Transaction, match: MatchRef, game: Duel, fight: Fight, now: int) -> None:
    decided = outcomes(fight, game.rules)
    night = await nights.open_at(tx, match.server_id, now)
    if not decided:
        await bouts.cancel(tx, match.id)
    for member, fighter_id in _members(fight.combatants):
        fighter = replace(await _fighter(tx, match, fighter_id), match_id=None)
        if decided:
            outcome = decided[member.seat]
            await bouts.decide(tx, match.id, fighter_id, outcome.result, outcome.points)
            if fight.ranked:
                fighter = _credited(game.rules, fighter, member, outcome)
            if night and outcome.must_rest:
                fighter = replace(fighter, resting_night_id=night.id)
        await fighters.save(tx, fighter)


def _credited(rules: Ruleset, fighter: Fighter, member: Combatant, outcome: Outcome) -> Fighter:
    return replace(
        fighter,
        build=after_fight(rules, fighter.build, member, outcome.points),
        rank_points=fighter.rank_points + outcome.points,
        wins=fighter.wins + (outcome.result is Result.WIN),
        losses=fighter.losses + (outcome.result is Result.LOSS),
        draws=fighter.draws + (outcome.result is Result.DRAW),
    )
