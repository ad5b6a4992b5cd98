"""The one runtime for every game: an action is one transaction, and its board is shown after the commit."""

import hashlib
import json
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.dice import fair
from bot.games.game import Action, Game, State, is_computer
from bot.games.play import Playthrough
from bot.hosting import names
from bot.hosting.backlog import SHUT_OUT_SECONDS, Backlog
from bot.hosting.clock import Clock
from bot.hosting.kinds import Kind
from bot.hosting.presenter import Presenter, ShutOut, Snapshot, Undelivered
from bot.hosting.recovery import DAMAGE, Unreadable, replayed
from bot.hosting.turnstile import Turnstile
from bot.refusal import Refusal
from bot.store import matches as rows
from bot.store import players
from bot.store.database import Store
from bot.store.ids import new_id
from bot.store.matches import LogRow, MatchRef, MatchRow, Placement
from bot.store.session import Reader, Transaction, Unavailable
from bot.workers import Unfinished

log = logging.getLogger(__name__)

LATE_SECONDS = 10
"""A board that took this long to reach Discord has cost its players too much of their turn."""
RESULT_SECONDS = 7 * 24 * 3600
"""How long a result is kept waiting for a channel that is closed to us."""


class Stale(Refusal):
    """A control from an earlier step of the match."""

    def __init__(self, notice: str = "The game has moved on since that button, so nothing was changed.") -> None:
        super().__init__(notice)


@dataclass(frozen=True)
class Match:
    """A stored match, loaded. It holds the secrets, so it stays in hosting."""

    row: MatchRow
    kind: Kind[Any, Any, Any]
    game: Game[Any, Any, Any, Any]
    state: Any

    @property
    def ref(self) -> MatchRef:
        return MatchRef(self.row.server_id, self.row.id)

    @property
    def sequel(self) -> MatchRef | None:
        return MatchRef(self.row.server_id, self.row.sequel_id) if self.row.sequel_id else None

    @property
    def awaits_thought(self) -> bool:
        return self.kind.thinks_slowly and any(map(is_computer, self.game.awaited(self.state)))

    @property
    def awaits_member(self) -> bool:
        wait = self.game.wait(self.state)
        return bool(wait and wait.is_turn) and not self.awaits_thought

    def is_due(self, now: int) -> bool:
        return self.row.deadline is not None and self.row.deadline <= now

    def playthrough(self) -> Playthrough[Any, Any, Any]:
        return Playthrough(self.game, self.state, bytes.fromhex(self.row.seed), self.row.version, self.row.dice_drawn)

    def deadline_from(self, now: int) -> int | None:
        """For a step that starts now. A computer that has yet to think is due at once, so a crash cannot strand it."""
        wait = self.game.wait(self.state)
        return None if wait is None else now if self.awaits_thought else now + wait.seconds

    def snapshot(self, viewer: int | None = None) -> Snapshot[Any]:
        row = self.row
        return Snapshot(
            ref=self.ref,
            game=row.game,
            view=self.game.view(self.state, viewer),
            step=self.game.step(self.state),
            deadline=row.deadline,
            page=row.page,
            shown_page=row.shown_page,
            placement=Placement(row.channel_id, row.parent_id, row.message_id),
            seal=fair.seal(bytes.fromhex(row.seed)),
            seed=row.seed if row.deadline is None else None,
        )


Decide = Callable[[Transaction, Match], Awaitable[Sequence[Any]]]
"""Works out the actions inside the transaction, for those that depend on other rows."""


class Matches:
    def __init__(self, store: Store, clock: Clock, kinds: dict[str, Kind[Any, Any, Any]]) -> None:
        self._store = store
        self._clock = clock
        self._kinds = kinds
        self._turnstile = Turnstile()
        self.backlog = Backlog(clock)
        self._reprieves: dict[MatchRef, int] = {}
        """The step at which a turn last started afresh because its board had to be posted again."""
        self._damaged: set[MatchRef] = set()
        """Those that the log has told of."""

    async def open(
        self,
        kind: type[Kind[State, Action, Any]],
        server_id: int,
        place: Placement,
        opening: State,
        decide: Decide,
        presenter: Presenter,
        ruleset: str | None = None,
    ) -> None:
        """Start a match with its first actions. If they are refused, there is no match."""
        ref = MatchRef(server_id, new_id())
        async with self._turnstile.enter(ref.id, presenter.stall):
            await _prepare(self._kinds[kind.name], opening, presenter)
            async with self._store.transaction(server_id) as tx:
                match = await self.create(tx, kind, ref, place, opening, ruleset)
                match = await self.play(tx, match, await decide(tx, match))
            await self._follow_through(match, None, presenter)

    async def create(
        self,
        tx: Transaction,
        kind: type[Kind[State, Action, Any]],
        ref: MatchRef,
        place: Placement,
        opening: State,
        ruleset: str | None,
    ) -> Match:
        """As part of a larger transaction, which must also `play` its first actions."""
        state = self._kinds[kind.name].states.dump_json(opening).decode()
        row = MatchRow(
            id=ref.id,
            server_id=ref.server_id,
            game=kind.name,
            revision=kind.revision,
            ruleset_hash=ruleset and hashlib.sha256(ruleset.encode()).hexdigest(),
            seed=secrets.token_hex(fair.SEED_BYTES),
            opening=state,
            state=state,
            version=0,
            dice_drawn=0,
            deadline=None,
            page=0,
            shown_page=None,
            channel_id=place.channel_id,
            parent_id=place.parent_id,
            message_id=None,
            created_at=self._clock(),
            ended_at=None,
        )
        if ruleset and row.ruleset_hash:
            await rows.keep_ruleset(tx, ref.server_id, row.ruleset_hash, ruleset)
        await rows.insert(tx, row)
        return await load(tx, self._kinds, row)

    async def act(self, ref: MatchRef, step: int | None, action: object | Decide, presenter: Presenter) -> None:
        """Apply an action, if the match is still at `step`; with no step, wherever it or its sequels have got to."""
        while sequel := await self._act(ref, step, action, presenter):
            if step is not None:
                raise Stale
            ref = sequel

    async def _act(self, ref: MatchRef, step: int | None, action: object, presenter: Presenter) -> MatchRef | None:
        """Returns the sequel instead, if there is one already."""
        async with self._turnstile.enter(ref.id, presenter.stall):
            while True:
                async with self._store.transaction(ref.server_id) as tx:
                    before = await self.load(tx, ref)
                    if before.sequel:
                        return before.sequel
                    require_step(before.game.step(before.state), step)
                    if before.kind.is_ready(before.state):
                        after = await self.play(tx, before, await action(tx, before) if callable(action) else [action])
                        break
                await _prepare(before.kind, before.state, presenter)
            await self._follow_through(after, before, presenter)
        return None

    async def _follow_through(self, match: Match, before: Match | None, presenter: Presenter) -> None:
        """After an action's commit: let a slow computer answer it, and show the outcome."""
        while match.kind.thinks_slowly and (turn := match.playthrough().computer_turn()):
            await presenter.stall()
            choice = await match.kind.think(*turn)
            async with self._store.transaction(match.row.server_id) as tx:
                answered = await self.play(tx, match, [choice])
            assert answered is not match, "an awaited computer player must change something"
            match = answered
        await self._present(match, before, presenter)
        if match.sequel:
            await self.show(match.sequel, presenter)

    async def expire(self, ref: MatchRef, presenter: Presenter) -> None:
        """For a match that is due, or in the backlog. Nobody lapses to a board that they could not use."""

        async def if_still_due(_: Transaction, match: Match) -> list[object]:
            return [match.game.timeout(match.state)] if match.is_due(self._clock()) and not match.awaits_thought else []

        async with self._turnstile.enter(ref.id, presenter.stall):
            match = await self.load(self._store.reader, ref)
            is_due = match.is_due(self._clock())
            if ref in self.backlog and (match.awaits_member or not is_due):
                await self._present(match, None, presenter)
                await self._call_off_if_shut_out(ref, presenter)
                return
            if not is_due or (match.awaits_member and not await self._was_in_sight(match, presenter)):
                return
        await self.act(ref, None, if_still_due, presenter)

    async def _was_in_sight(self, match: Match, presenter: Presenter) -> bool:
        """Only an edit tells whether a board still stands where it can be used."""
        ref, step = match.ref, match.game.step(match.state)
        was_posted = await self._present(match, None, presenter)
        # Once a step, or a channel that takes posts but no edits would keep the turn going for ever.
        if was_posted and self._reprieves.get(ref) != step:
            self._reprieves[ref] = step
            await self._present(await self.restart_turn(ref), None, presenter)
            return False
        return ref not in self.backlog

    async def _call_off_if_shut_out(self, ref: MatchRef, presenter: Presenter) -> None:
        if not self.backlog.is_shut_out(ref, SHUT_OUT_SECONDS):
            return
        async with self._store.transaction(ref.server_id) as tx:
            before = await self.load(tx, ref)
            action = before.kind.call_off("I could not show it for an hour.")
            if action is None or before.row.deadline is None:
                return
            after = await self.play(tx, before, [action])
        log.warning("Called off match %s, which could not be shown for an hour.", ref.id)
        await self._follow_through(after, before, presenter)

    async def restart_turn(self, ref: MatchRef) -> Match:
        async with self._store.transaction(ref.server_id) as tx:
            match = await self.load(tx, ref)
            if (wait := match.game.wait(match.state)) and wait.is_turn:
                match = replace(match, row=replace(match.row, deadline=match.deadline_from(self._clock())))
                await rows.set_deadline(tx, ref.id, match.row.deadline)
        return match

    async def show(self, ref: MatchRef, presenter: Presenter) -> None:
        """Draw the board as the match stands."""
        async with self._turnstile.enter(ref.id, presenter.stall):
            await self._present(await self.load(self._store.reader, ref), None, presenter)

    async def look(self, ref: MatchRef, viewer: int | None = None, step: int | None = None) -> Snapshot[Any]:
        snapshot = (await self.load(self._store.reader, ref)).snapshot(viewer)
        require_step(snapshot.step, step)
        return snapshot

    async def latest(self, ref: MatchRef) -> MatchRef:
        """The last of its sequels, or else the match itself."""
        while (row := await rows.get(self._store.reader, ref)) and row.sequel_id:
            ref = ref._replace(id=row.sequel_id)
        return ref

    async def load(self, db: Reader, ref: MatchRef) -> Match:
        row = await rows.get(db, ref)
        if row is None:
            raise Refusal("I have no record of that game.")
        try:
            return await load(db, self._kinds, row)
        except DAMAGE:
            return await self._recover(db, ref, row)

    async def _recover(self, db: Reader, ref: MatchRef, row: MatchRow) -> Match:
        """The next action stores the state anew."""
        is_news = ref not in self._damaged
        self._damaged.add(ref)
        try:
            replay = await replayed(db, kind := self._kinds[row.game], row)
        except DAMAGE as error:
            if is_news:
                log.error("Match %s cannot be read or rebuilt, and is on hold. Run `critfizzle check`.", ref.id)
            raise Unreadable(ref.id) from error
        if is_news:
            log.error("The state of match %s cannot be read, so it is rebuilt from its log.", ref.id)
        return Match(row, kind, replay.game, replay.state)

    async def play(self, tx: Transaction, match: Match, actions: Sequence[object]) -> Match:
        """Apply and save. Whoever calls this from outside must see that the match is shown after the commit."""
        row, kind, game, now = match.row, match.kind, match.game, self._clock()
        play = match.playthrough()
        entries = play.apply_all(actions) if kind.thinks_slowly else play.play(actions)
        if not entries:
            return match
        deadline = Match(row, kind, game, play.state).deadline_from(now)
        same_wait = row.deadline and game.step(play.state) == game.step(match.state) and not match.awaits_thought
        advanced = replace(
            row,
            state=kind.states.dump_json(play.state).decode(),
            version=play.version,
            dice_drawn=play.dice_drawn,
            deadline=row.deadline if same_wait and deadline and deadline > now else deadline,
            page=game.page(play.state),
            ended_at=None if deadline else now,
        )
        lines = [
            LogRow(
                entry.version,
                now,
                kind.actions.dump_json(entry.action).decode(),
                kind.events.dump_json(entry.events).decode(),
                json.dumps(entry.dice),
            )
            for entry in entries
        ]
        await rows.advance(tx, advanced, row.version, lines)
        await kind.book(tx, match.ref, game, match.state, play.state, now)
        match = Match(advanced, kind, game, play.state)
        return match if deadline else await self._conclude(tx, match, now)

    async def _conclude(self, tx: Transaction, match: Match, now: int) -> Match:
        row, kind = match.row, match.kind
        for seat, (player_id, name) in enumerate(kind.players(match.state)):
            await players.insert(tx, match.ref, seat, player_id, name, names.key(name))
        if (opening := kind.sequel(match.state)) is None:
            return match
        ruleset = row.ruleset_hash and await rows.ruleset(tx, row.server_id, row.ruleset_hash)
        ref, place = MatchRef(row.server_id, new_id()), Placement(row.channel_id, row.parent_id)
        sequel = await self.create(tx, type(kind), ref, place, opening, ruleset)
        await rows.set_deadline(tx, ref.id, sequel.deadline_from(now))
        await rows.set_sequel(tx, row.id, ref.id)
        return replace(match, row=replace(row, sequel_id=ref.id))

    async def _present(self, match: Match, before: Match | None, presenter: Presenter) -> bool:
        """Returns whether a new board was posted."""
        ref, started = match.ref, self._clock()
        if ref in self.backlog and match.awaits_member:
            match = await self.restart_turn(ref)
        if match.row.deadline is None:
            self._reprieves.pop(ref, None)
        snapshot, earlier = await self._pictured(match), await self._pictured(before) if before else None
        if match.kind.is_drawn:
            await presenter.stall()
            with suppress(Unfinished):  # The board's text is enough to play from.
                snapshot = replace(snapshot, picture=await match.kind.picture(snapshot.view))
        try:
            placement = await presenter.present(snapshot, earlier)
        except Undelivered as failure:
            if not isinstance(failure, ShutOut) or started < (match.row.ended_at or started) + RESULT_SECONDS:
                self.backlog.note(ref, failure)
                return False
            placement = snapshot.placement._replace(message_id=None)
        self.backlog.clear(ref)
        if before and match.awaits_member and self._clock() >= started + LATE_SECONDS:
            self.backlog.note(ref, Undelivered())
        if placement:
            try:
                async with self._store.transaction(ref.server_id) as tx:
                    await rows.mark_shown(tx, ref.id, match.row.page, placement)
            except Unavailable:  # The action stands, so its member must not be told to try again.
                self.backlog.note(ref, Undelivered())
        return placement is not None

    async def _pictured(self, match: Match) -> Snapshot[Any]:
        db, kind = self._store.reader, match.kind
        portraits, ratings = await kind.portraits(db, match.state), await kind.ratings(db, match.ref, match.state)
        return replace(match.snapshot(), portraits=portraits, ratings=ratings)


async def _prepare(kind: Kind[State, Any, Any], state: State, presenter: Presenter) -> None:
    if not kind.is_ready(state):
        await presenter.stall()
        await kind.prepare(state)


async def load(db: Reader, kinds: dict[str, Kind[Any, Any, Any]], row: MatchRow) -> Match:
    kind = kinds[row.game]
    return Match(row, kind, await kind.game_of(db, row), kind.states.validate_json(row.state))


def draws_in(entry: LogRow) -> list[fair.Draw]:
    return [fair.Draw(*draw) for draw in json.loads(entry.dice)]


def require_step(current: int, wanted: int | None) -> None:
    if wanted not in (None, current):
        raise Stale
