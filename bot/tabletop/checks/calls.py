"""The DM calls for a check or save, and each player answers once."""

from dataclasses import replace
from typing import Literal, NamedTuple

from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.dice.request import Mode
from bot.live import repo as live_repo
from bot.tabletop.checks import repo
from bot.tabletop.checks.repo import Answer, Call
from bot.tabletop.checks.rules import Check, Outcome, attempt
from bot.tabletop.checks.service import entry_kind, log_text
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.log import record
from bot.tabletop.sessions.models import Entry, EntryKind, Session
from bot.tabletop.sessions.rules import Party, pick_players
from bot.tabletop.sessions.seats import CALL_CARD, Actor, any_session, party, require_dm, session_of
from bot.tabletop.systems.registry import profile_of

Hidden = Literal["difficulty", "results", "both"]


class Row(NamedTuple):
    member_id: int
    name: str
    has_rolled: bool
    outcome: Outcome | None


class CallView(NamedTuple):
    """It holds only what its viewer may know, so no card drawn from it can leak."""

    id: int
    name: str
    terms: str
    mode: Mode | None
    has_secrets: bool
    rows: list[Row]


class NotSeated(Refusal):
    def __init__(self, session_id: int) -> None:
        super().__init__("You have no seat in this session. Join, then roll.")
        self.session_id = session_id


class Calls:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    async def call(self, dm: Actor, check: Check, players: str | None, hide: Hidden | None) -> CallView:
        async with self._store.transaction(dm.server_id) as tx:
            session = await session_of(tx, dm, dm_only=True)
            if hide == "difficulty" and not check.terms:
                raise Refusal("There is no difficulty or chance to hide. Give one, or hide the results.")
            asked = pick_players(await party(tx, session), players)
            hides_difficulty = hide in ("difficulty", "both") and bool(check.terms)
            members = tuple(asked) if players else ()
            call = Call(new_id(), session.id, check, members, hides_difficulty, hide in ("results", "both"))
            await repo.save(tx, dm.server_id, call)
            await live_repo.mark_changed(tx, dm.card(CALL_CARD, call.id), self._clock())
            text = f"The DM calls for a roll: {check.name}"
            in_full = f"{text} ({check.terms})" if check.terms else text
            public, secret = (text, in_full) if hides_difficulty else (in_full, "")
            await record(tx, session, dm.id, [Entry(dm.id, EntryKind.CHECK, public, secret)], self._clock())
        return _view(call, asked)

    async def answer(
        self, actor: Actor, call_id: int, mode: Mode | None, card_id: int | None = None
    ) -> tuple[CallView, bool]:
        """Also says whether dice were rolled. A second press rolls none. `card_id` is the message to show it on."""
        async with self._store.transaction(actor.server_id) as tx:
            call = await _load(tx, actor, call_id)
            session = await session_of(tx, actor, call.session_id)
            seated = await party(tx, session)
            await live_repo.mark_changed(tx, actor.card(CALL_CARD, call.id), self._clock(), card_id)
            if actor.id in call.answers:
                return _view(call, seated), False
            if call.members and actor.id not in call.members:
                raise Refusal("The DM did not ask you for this roll.")
            if actor.id not in seated:
                raise NotSeated(session.id)
            return _view(await self._roll(tx, session, call, {actor.id: seated[actor.id]}, mode), seated), True

    async def roll_the_rest(self, dm: Actor, call_id: int, card_id: int | None = None) -> CallView:
        async with self._store.transaction(dm.server_id) as tx:
            call = await _load(tx, dm, call_id)
            session = await session_of(tx, dm, call.session_id, dm_only=True)
            seated = await party(tx, session)
            await live_repo.mark_changed(tx, dm.card(CALL_CARD, call.id), self._clock(), card_id)
            return _view(await self._roll(tx, session, call, _awaited(call, seated), None), seated)

    async def for_everyone(self, server_id: int, call_id: int) -> CallView | None:
        db = self._store.reader
        call = await repo.get(db, server_id, call_id)
        session = await session_repo.get(db, server_id, call.session_id) if call else None
        return _view(call, await party(db, session)) if call and session else None

    async def for_dm(self, dm: Actor, call_id: int) -> CallView:
        db = self._store.reader
        call = await _load(db, dm, call_id)
        session = await any_session(db, dm, call.session_id)
        require_dm(session, dm)
        return _view(replace(call, hides_difficulty=False, hides_results=False), await party(db, session))

    async def _roll(self, tx: Transaction, session: Session, call: Call, rollers: Party, mode: Mode | None) -> Call:
        answers = dict(call.answers)
        for member, character in rollers.items():
            outcome = attempt(call.check, profile_of(character.sheet), self._randomness.die, mode=mode)
            answers[member] = Answer(character.name, outcome)
            in_full, shown = log_text(character.name, call.check, outcome), _shown(call, outcome)
            text = log_text(character.name, call.check, shown) if shown else ""
            # The roller's data export shows the kind, so it must not reveal a hidden natural 20.
            entry = Entry(
                member, entry_kind(shown) if shown else EntryKind.CHECK, text, "" if text == in_full else in_full
            )
            # The call counted against the DM's quota, and each player answers it only once.
            await session_repo.add_line(tx, session, entry, self._clock())
        call = replace(call, answers=answers)
        await repo.save(tx, session.server_id, call)
        return call


async def _load(db: Reader, actor: Actor, call_id: int) -> Call:
    call = await repo.get(db, actor.server_id, call_id)
    if call is None:
        raise Refusal("I no longer have that check. The DM can ask again with /session call.")
    return call


def _awaited(call: Call, seated: Party) -> Party:
    asked = set(call.members or seated) - call.answers.keys()
    return {member: character for member, character in seated.items() if member in asked}


def _shown(call: Call, outcome: Outcome) -> Outcome | None:
    if call.hides_results:
        return None
    # Without a target there is no verdict either. A few verdicts would reveal the difficulty.
    return replace(outcome, target=None) if call.hides_difficulty else outcome


def _view(call: Call, seated: Party) -> CallView:
    rows = [Row(member, one.name, True, _shown(call, one.outcome)) for member, one in call.answers.items()]
    rows += [Row(member, one.name, False, None) for member, one in _awaited(call, seated).items()]
    rows.sort(key=lambda row: (row.name.casefold(), row.member_id))
    check = call.check
    secret_terms = "secret chance" if check.chance is not None else "secret difficulty"
    terms = secret_terms if call.hides_difficulty else check.terms
    return CallView(call.id, check.name, terms, check.mode, call.hides_difficulty or call.hides_results, rows)
