"""Rolls that members make unasked: checks, and whatever is for the DM's eyes."""

from collections.abc import Callable
from typing import NamedTuple

from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.protocols import Transaction
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.dice.result import PLAIN
from bot.tabletop.checks.rules import Check, Outcome, Trait, attempt
from bot.tabletop.checks.traits import traits_at_hand
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.log.quota import NOT_LOGGED, is_at_table, record_roll
from bot.tabletop.sessions.log.repo import Entry
from bot.tabletop.sessions.log.service import Happening
from bot.tabletop.sessions.repo import Session
from bot.tabletop.sessions.seats import Actor, any_session, character_of, require_dm, running_session, session_of
from bot.tabletop.systems.registry import profile_of


class Envelope(NamedTuple):
    """Where the DM finds a player's secret roll."""

    session_id: int
    id: int


class Checked(NamedTuple):
    name: str
    outcome: Outcome
    has_character: bool
    left_out: bool = False
    """The session's log had no room for it."""


class Rolls:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    async def traits(self, actor: Actor) -> list[Trait]:
        return await traits_at_hand(self._store.reader, actor)

    async def check(self, actor: Actor, player: str, check: Check, extra: int) -> Checked:
        async with self._store.transaction(actor.server_id) as tx:
            result = await self._attempt(tx, actor, player, check, extra)
            session = await running_session(tx, actor)
            if session is None:
                return result
            # The recap's notable rolls are the table's own.
            kind = kind_of(result.outcome) if await is_at_table(tx, session, actor.id) else Happening.CHECK
            entry = Entry(actor.id, kind, logged(result.name, check, result.outcome))
            return result._replace(left_out=not await record_roll(tx, session, entry, self._clock()))

    async def check_in_secret(
        self, actor: Actor, player: str, check: Check, extra: int, show: Callable[[Checked], str]
    ) -> tuple[str, Envelope | None]:
        """`show` words the result for the roller and the DM. A member with no seat has no DM to tell."""
        async with self._store.transaction(actor.server_id) as tx:
            result = await self._attempt(tx, actor, player, check, extra)
            shown = show(result)
            session = await running_session(tx, actor)
            if session is None or not await is_at_table(tx, session, actor.id):
                return shown, None
            return shown, await self._seal(tx, session, actor, shown, logged(result.name, check, result.outcome))

    async def keep_secret(self, actor: Actor, shown: str, for_log: str) -> Envelope | None:
        async with self._store.transaction(actor.server_id) as tx:
            return await self._seal(tx, await session_of(tx, actor), actor, shown, for_log)

    async def open(self, dm: Actor, envelope: Envelope) -> str:
        require_dm(await any_session(self._store.reader, dm, envelope.session_id), dm)
        text = await session_repo.unseal(self._store.reader, *envelope)
        if text is None:
            raise Refusal("I no longer have that roll.")
        return text

    async def _attempt(self, tx: Transaction, actor: Actor, player: str, check: Check, extra: int) -> Checked:
        character = await character_of(tx, actor)
        outcome = attempt(check, profile_of(character.sheet) if character else None, self._randomness.die, extra=extra)
        return Checked(character.name if character else player, outcome, character is not None)

    async def _seal(self, tx: Transaction, session: Session, actor: Actor, shown: str, for_log: str) -> Envelope | None:
        """The DM's own rolls need no envelope."""
        if not await record_roll(tx, session, Entry(actor.id, Happening.SECRET, "", for_log), self._clock()):
            seated = await is_at_table(tx, session, actor.id)
            way_on = "The DM can end the session and start another." if seated else "Take a seat with /session join."
            raise Refusal(f"{NOT_LOGGED}, so that one does not count. {way_on}")
        if actor.id == session.dm_id:
            return None
        return Envelope(session.id, await session_repo.seal(tx, session, actor.id, shown))


def kind_of(outcome: Outcome) -> Happening:
    return Happening.NOTABLE if outcome.is_notable else Happening.CHECK


def logged(name: str, check: Check, outcome: Outcome) -> str:
    terms = f" ({check.terms})" if check.terms and outcome.target is not None else ""
    verdict = {True: ", a success", False: ", a failure", None: ""}[outcome.passed]
    return f"{name}, {check.name}{terms}: {outcome.describe(PLAIN)}{verdict}"
