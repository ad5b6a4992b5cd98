"""A member's own checks, and secret rolls that only the DM can open."""

from collections.abc import Callable
from typing import NamedTuple

from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.protocols import Transaction
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.dice.result import PLAIN
from bot.tabletop.checks import repo
from bot.tabletop.checks.rules import TRAITS, Check, Outcome, Trait, TraitKind, attempt
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.log import NOT_LOGGED, is_at_table, record_roll
from bot.tabletop.sessions.models import Entry, EntryKind, Session
from bot.tabletop.sessions.seats import Actor, any_session, character_of, party, require_dm, running_session, session_of
from bot.tabletop.systems.registry import profile_of


class SecretRollRef(NamedTuple):
    """Where the DM finds a player's secret roll."""

    session_id: int
    id: int


class Checked(NamedTuple):
    name: str
    outcome: Outcome
    has_character: bool
    left_out: bool = False
    """The session's log had no room for it."""


class Checks:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    async def traits(self, actor: Actor) -> list[Trait]:
        """The usual ones, then any other skills on the sheets of the member and of the channel's party."""
        db = self._store.reader
        characters = [await character_of(db, actor)]
        if session := await session_repo.in_channel(db, actor.server_id, actor.channel_id):
            characters += (await party(db, session)).values()
        skills = [skill for one in characters if one for skill in profile_of(one.sheet).skills]
        return list(dict.fromkeys([*TRAITS, *(Trait(TraitKind.SKILL, skill) for skill in skills)]))

    async def check(self, actor: Actor, player: str, check: Check, extra: int) -> Checked:
        async with self._store.transaction(actor.server_id) as tx:
            result = await self._attempt(tx, actor, player, check, extra)
            session = await running_session(tx, actor)
            if session is None:
                return result
            # Only rolls of the DM and the players count as notable in the recap.
            kind = entry_kind(result.outcome) if await is_at_table(tx, session, actor.id) else EntryKind.CHECK
            entry = Entry(actor.id, kind, log_text(result.name, check, result.outcome))
            return result._replace(left_out=not await record_roll(tx, session, entry, self._clock()))

    async def check_in_secret(
        self, actor: Actor, player: str, check: Check, extra: int, show: Callable[[Checked], str]
    ) -> tuple[str, SecretRollRef | None]:
        """`show` words the result for the roller and the DM. A member with no seat has no DM to tell."""
        async with self._store.transaction(actor.server_id) as tx:
            result = await self._attempt(tx, actor, player, check, extra)
            shown = show(result)
            session = await running_session(tx, actor)
            if session is None or not await is_at_table(tx, session, actor.id):
                return shown, None
            return shown, await self._store_secret(
                tx, session, actor, shown, log_text(result.name, check, result.outcome)
            )

    async def log_secret(self, actor: Actor, shown: str, for_log: str) -> SecretRollRef | None:
        async with self._store.transaction(actor.server_id) as tx:
            return await self._store_secret(tx, await session_of(tx, actor), actor, shown, for_log)

    async def open_secret(self, dm: Actor, ref: SecretRollRef) -> str:
        require_dm(await any_session(self._store.reader, dm, ref.session_id), dm)
        text = await repo.secret_roll(self._store.reader, *ref)
        if text is None:
            raise Refusal("I no longer have that roll.")
        return text

    async def _attempt(self, tx: Transaction, actor: Actor, player: str, check: Check, extra: int) -> Checked:
        character = await character_of(tx, actor)
        outcome = attempt(check, profile_of(character.sheet) if character else None, self._randomness.die, extra=extra)
        return Checked(character.name if character else player, outcome, character is not None)

    async def _store_secret(
        self, tx: Transaction, session: Session, actor: Actor, shown: str, for_log: str
    ) -> SecretRollRef | None:
        """Returns None for the DM's own roll, which nobody has to open."""
        if not await record_roll(tx, session, Entry(actor.id, EntryKind.SECRET, "", for_log), self._clock()):
            seated = await is_at_table(tx, session, actor.id)
            advice = "The DM can end the session and start another." if seated else "Take a seat with /session join."
            raise Refusal(f"{NOT_LOGGED}, so that one does not count. {advice}")
        if actor.id == session.dm_id:
            return None
        return SecretRollRef(session.id, await repo.add_secret_roll(tx, session, actor.id, shown))


def entry_kind(outcome: Outcome) -> EntryKind:
    return EntryKind.NOTABLE if outcome.is_notable else EntryKind.CHECK


def log_text(name: str, check: Check, outcome: Outcome) -> str:
    terms = f" ({check.terms})" if check.terms and outcome.target is not None else ""
    verdict = {True: ", a success", False: ", a failure", None: ""}[outcome.passed]
    return f"{name}, {check.name}{terms}: {outcome.describe(PLAIN)}{verdict}"
