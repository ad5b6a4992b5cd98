"""Rolls that members make unasked: checks, and whatever is for the DM's eyes."""

from typing import NamedTuple

from bot.dice.display import PLAIN
from bot.dice.secure import secure_die
from bot.hosting.clock import Clock
from bot.hosting.evening.chronicle import Happening
from bot.hosting.evening.seats import Actor, any_session, character_of, note, require_dm, session_of
from bot.hosting.evening.traits import traits_at_hand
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
    entry_id: int


class Checked(NamedTuple):
    name: str
    outcome: Outcome
    has_character: bool
    envelope: Envelope | None


class Rolls:
    def __init__(self, store: Store, clock: Clock, rng: Rng = secure_die) -> None:
        self._store = store
        self._clock = clock
        self._rng = rng

    async def traits(self, actor: Actor) -> list[Trait]:
        return await traits_at_hand(self._store.reader, actor)

    async def check(self, actor: Actor, player: str, check: Check, *, extra: int, secret: bool) -> Checked:
        async with self._store.transaction(actor.server_id) as tx:
            character = await character_of(tx, actor)
            name = character.name if character else player
            outcome = attempt(check, profile_of(character.sheet) if character else None, self._rng, extra=extra)
            line, envelope = logged(name, check, outcome), None
            if secret:
                session = await sessions.in_channel(tx, actor.server_id, actor.channel_id)
                if session and not session.paused_at:
                    envelope = await self._seal(tx, session, actor, line)
            else:
                await note(tx, actor, kind_of(outcome), line, self._clock())
        return Checked(name, outcome, character is not None, envelope)

    async def keep_secret(self, actor: Actor, player: str, rolled: str) -> Envelope | None:
        """The DM's own rolls need no envelope."""
        async with self._store.transaction(actor.server_id) as tx:
            return await self._seal(tx, await session_of(tx, actor), actor, f"{player} rolls\n{rolled}")

    async def open(self, dm: Actor, envelope: Envelope) -> str:
        require_dm(await any_session(self._store.reader, dm, envelope.session_id), dm)
        return await sessions.secret(self._store.reader, *envelope)

    async def _seal(self, tx: Transaction, session: Session, actor: Actor, text: str) -> Envelope | None:
        entry_id = await sessions.record(tx, session, Entry(actor.id, Happening.SECRET, "", text), self._clock())
        return None if actor.id == session.dm_id else Envelope(session.id, entry_id)


def kind_of(outcome: Outcome) -> Happening:
    return Happening.NOTABLE if outcome.is_notable else Happening.CHECK


def logged(name: str, check: Check, outcome: Outcome) -> str:
    terms = f" ({check.terms})" if check.terms and outcome.target is not None else ""
    verdict = {True: ", a success", False: ", a failure", None: ""}[outcome.passed]
    return f"{name}, {check.name}{terms}: {outcome.describe(PLAIN)}{verdict}"
