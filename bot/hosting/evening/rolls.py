"""Rolls that members make unasked: checks, and whatever is for the DM's eyes."""

from collections.abc import Callable
from typing import NamedTuple

from bot.dice.display import PLAIN
from bot.dice.secure import secure_die
from bot.hosting.clock import Clock
from bot.hosting.evening.chronicle import Happening
from bot.hosting.evening.seats import Actor, any_session, character_of, note, require_dm, session_of
from bot.hosting.evening.traits import traits_at_hand
from bot.refusal import Refusal
from bot.store import sessions
from bot.store.database import Store
from bot.store.session import Transaction
from bot.store.sessions import Entry, Session
from bot.tabletop.checks import Check, Outcome, Trait, attempt
from bot.tabletop.derived import profile_of
from bot.tabletop.scores import Rng


class Envelope(NamedTuple):
    """Where the DM finds a player's secret roll."""

    session_id: int
    id: int


class Checked(NamedTuple):
    name: str
    outcome: Outcome
    has_character: bool


class Rolls:
    def __init__(self, store: Store, clock: Clock, rng: Rng = secure_die) -> None:
        self._store = store
        self._clock = clock
        self._rng = rng

    async def traits(self, actor: Actor) -> list[Trait]:
        return await traits_at_hand(self._store.reader, actor)

    async def check(self, actor: Actor, player: str, check: Check, extra: int) -> Checked:
        async with self._store.transaction(actor.server_id) as tx:
            result = await self._attempt(tx, actor, player, check, extra)
            await note(tx, actor, kind_of(result.outcome), logged(result.name, check, result.outcome), self._clock())
        return result

    async def check_in_secret(
        self, actor: Actor, player: str, check: Check, extra: int, show: Callable[[Checked], str]
    ) -> tuple[str, Envelope | None]:
        """`show` words the result for the roller and the DM. With no session running, there is no DM to tell."""
        async with self._store.transaction(actor.server_id) as tx:
            result = await self._attempt(tx, actor, player, check, extra)
            shown = show(result)
            session = await sessions.in_channel(tx, actor.server_id, actor.channel_id)
            if session is None or session.paused_at:
                return shown, None
            return shown, await self._seal(tx, session, actor, shown, logged(result.name, check, result.outcome))

    async def keep_secret(self, actor: Actor, shown: str, for_log: str) -> Envelope | None:
        async with self._store.transaction(actor.server_id) as tx:
            return await self._seal(tx, await session_of(tx, actor), actor, shown, for_log)

    async def open(self, dm: Actor, envelope: Envelope) -> str:
        require_dm(await any_session(self._store.reader, dm, envelope.session_id), dm)
        text = await sessions.unseal(self._store.reader, *envelope)
        if text is None:
            raise Refusal("I no longer have that roll.")
        return text

    async def _attempt(self, tx: Transaction, actor: Actor, player: str, check: Check, extra: int) -> Checked:
        character = await character_of(tx, actor)
        outcome = attempt(check, profile_of(character.sheet) if character else None, self._rng, extra=extra)
        return Checked(character.name if character else player, outcome, character is not None)

    async def _seal(self, tx: Transaction, session: Session, actor: Actor, shown: str, for_log: str) -> Envelope | None:
        """The DM's own rolls need no envelope."""
        await sessions.record(tx, session, Entry(actor.id, Happening.SECRET, "", for_log), self._clock())
        if actor.id == session.dm_id:
            return None
        return Envelope(session.id, await sessions.seal(tx, session, actor.id, shown))


def kind_of(outcome: Outcome) -> Happening:
    return Happening.NOTABLE if outcome.is_notable else Happening.CHECK


def logged(name: str, check: Check, outcome: Outcome) -> str:
    terms = f" ({check.terms})" if check.terms and outcome.target is not None else ""
    verdict = {True: ", a success", False: ", a failure", None: ""}[outcome.passed]
    return f"{name}, {check.name}{terms}: {outcome.describe(PLAIN)}{verdict}"
