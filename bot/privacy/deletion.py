"""Deleting a member's data everywhere.

Finished matches and sessions go first, a few to a transaction, so that nobody waits long for the database. All else in
a server is one transaction. Each step leaves the records whole, and can be done again.
"""

import hashlib
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from bot.arena.privacy import repo as arena_privacy_repo
from bot.arena.privacy.leaving import leave_arena
from bot.arena.privacy.redaction import arena_prose, redact_arena
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rulesets.service import Rulebook
from bot.arena.standings import repo as standings_repo
from bot.arena.tournaments.runner import TournamentRunner
from bot.core.clock import Clock
from bot.core.errors import DAMAGE
from bot.core.redaction import CANCELLED_BY_A_HOST, STAND_INS, Redaction
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store
from bot.games.drill import repo as drill_repo
from bot.matches.presenter import MatchRef
from bot.matches.privacy import repo as match_privacy_repo
from bot.matches.privacy.redaction import Kinds, redact_match
from bot.matches.recovery import Unreadable
from bot.matches.storage import MatchStorage
from bot.privacy.damage import redact_despite_damage, reset_damaged_builds, skipping_damage
from bot.privacy.repo import damaged_records, deletions, holdings
from bot.privacy.traces import Traces
from bot.scheduler.outbox import Redraw, queue
from bot.tabletop.combat.service import Combats
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.privacy import repo as session_privacy_repo
from bot.tabletop.sessions.privacy.log_redaction import LogRedaction
from bot.tabletop.sessions.privacy.redaction import leave_session, redact_log, redact_session

log = logging.getLogger(__name__)

MATCHES_AT_ONCE = 5

Logs = dict[int, LogRedaction | None]
"""How far each session's log has been redacted."""
TakeRole = Callable[[int, int, int], Awaitable[bool]]
"""Takes a server, a member and a role. Returns whether the member is now without it."""


class Deleted(NamedTuple):
    servers: int
    roles_left: int
    """The rank roles that Discord did not let us take back."""


class Deletion:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        kinds: Kinds,
        records: MatchStorage,
        rulebook: Rulebook,
        tournaments: TournamentRunner,
        combats: Combats,
    ) -> None:
        self._store = store
        self._clock = clock
        self._kinds = kinds
        self._records = records
        self._rulebook = rulebook
        self._tournaments = tournaments
        self._combats = combats

    async def unfinished(self) -> list[int]:
        """The members whose deletion was cut short."""
        return await deletions.unfinished(self._store.reader)

    async def resume(self, member: int, take_role: TakeRole) -> None:
        """Not if it has been finished meanwhile, since it would take what the member has made since."""
        if member not in await self.unfinished():
            return
        try:
            await self.delete(member, take_role)
        except DAMAGE:  # With no traceback, which would quote the record.
            log.error("A deletion failed, and will be tried again at the next start. Run `critfizzle check`.")
        else:
            log.info("Finished a member's deletion that was cut short.")

    async def delete(self, member: int, take_role: TakeRole) -> Deleted:
        db, roles_left = self._store.reader, 0
        async with self._store.transaction(member) as tx:
            salt = await deletions.begin(tx, member)
        traces = await Traces.of(db, member)
        for server_id in traces.match_ids:
            stand_in = _stand_in(salt, server_id)
            await self._redact_history(traces, server_id, stand_in)
            logs = await self._redact_sessions(server_id, member, stand_in)
            if role_id := await standings_repo.rank_role(db, server_id, member):
                roles_left += not await take_role(server_id, member, role_id)
            async with self._store.transaction(server_id) as tx:
                await self._leave_server(tx, traces, server_id, stand_in, logs)
        async with self._store.transaction(member) as tx:
            await holdings.delete_personal(tx, member)
            await deletions.finish(tx, member)
        await self._store.erase_deleted()
        return Deleted(len(traces.match_ids), roles_left)

    async def _redact_history(self, traces: Traces, server_id: int, stand_in: int) -> None:
        db, member = self._store.reader, traces.member
        redaction = await _redactions(db, server_id, member, stand_in)
        ids = {*traces.match_ids[server_id], *await _quoting(db, server_id, redaction())}
        finished = sorted(ids - {*await traces.recent(db, server_id), *await _best_drill(db, server_id, member)})
        for start in range(0, len(finished), MATCHES_AT_ONCE):
            async with self._store.transaction(server_id) as tx:
                for match_id in finished[start : start + MATCHES_AT_ONCE]:
                    await redact_match(tx, self._kinds, self._records, MatchRef(server_id, match_id), redaction())

    async def _redact_sessions(self, server_id: int, member: int, stand_in: int) -> Logs:
        """All of those that have ended, and of the others their logs so far."""
        db, logs = self._store.reader, {}
        for session_id in await session_privacy_repo.attended(db, server_id, member):
            logs[session_id] = await redact_log(self._store, server_id, session_id, member, stand_in)
            if await damaged_records.has_ended(db, session_id):
                async with self._store.transaction(server_id) as tx:
                    await self._leave_session(tx, server_id, session_id, member, stand_in, logs)
        return logs

    async def _leave_server(self, tx: Transaction, traces: Traces, server_id: int, stand_in: int, logs: Logs) -> None:
        member, now, rules = traces.member, self._clock(), await self._rules(server_id)
        await reset_damaged_builds(tx, rules, server_id, member)
        for match_id in await traces.recent(tx, server_id):
            async with skipping_damage(tx, server_id, f"match {match_id}"):
                await self._leave_match(tx, MatchRef(server_id, match_id), member)
        await leave_arena(tx, self._tournaments, rules, server_id, member, now)
        redaction = await _redactions(tx, server_id, member, stand_in)
        # Asked again, since leaving may have opened a sequel.
        for match_id in {*await traces.recent(tx, server_id), *await _best_drill(tx, server_id, member)}:
            await redact_match(tx, self._kinds, self._records, MatchRef(server_id, match_id), redaction())
        for session_id in await session_privacy_repo.attended(tx, server_id, member):
            await self._leave_session(tx, server_id, session_id, member, stand_in, logs)
        await redact_arena(tx, server_id, member, stand_in, redaction().prose)
        await holdings.disown(tx, server_id, member, stand_in)

    async def _rules(self, server_id: int) -> Ruleset:
        try:
            return await self._rulebook.of(server_id)
        except DAMAGE:
            return self._rulebook.standard().rules

    async def _leave_session(
        self, tx: Transaction, server_id: int, session_id: int, member: int, stand_in: int, logs: Logs
    ) -> None:
        async def leave_and_redact() -> None:
            if session := await session_repo.get(tx, server_id, session_id):
                if not session.ended_at:
                    await leave_session(tx, self._combats, session, member, self._clock())
                await redact_session(tx, server_id, session_id, member, stand_in, logs.get(session_id))

        await redact_despite_damage(tx, server_id, session_id, member, leave_and_redact)

    async def _leave_match(self, tx: Transaction, ref: MatchRef, member: int) -> None:
        try:
            match = await self._records.load(tx, ref)
        except Unreadable:
            await self._records.repair(tx, ref)  # Now, so that its refunds come before the retirement.
            return
        if match.row.deadline is None:
            return
        while match.row.deadline is not None and (action := match.kind.leave_action(match.state, member)):
            match, before = await self._records.play(tx, match, [action]), match
            assert match is not before, "a leave action must change something"
        for shown in filter(None, (ref, match.sequel)):
            await queue(tx, ref.server_id, Redraw(shown.id))


def _stand_in(salt: str, server_id: int) -> int:
    """Another in each server, so that nothing ties one server's records to another's."""
    return STAND_INS[int.from_bytes(hashlib.sha256(f"{salt}:{server_id}".encode()).digest()) % len(STAND_INS)]


async def _redactions(db: Reader, server_id: int, member: int, stand_in: int) -> Callable[[], Redaction]:
    """Each match needs one of its own."""
    guild_ids = await arena_privacy_repo.guilds_of_one(db, server_id, member)
    return partial(Redaction, member, stand_in, await arena_prose(db, server_id, member), guild_ids)


async def _quoting(db: Reader, server_id: int, redaction: Redaction) -> set[int]:
    """Others' fights that may hold the member's words: a reason for cancelling, or a guild's or tournament's name."""
    texts = [str(guild_id) for guild_id in redaction.guild_ids]
    if redaction.prose.reasons or redaction.prose.tournaments:
        texts.append(CANCELLED_BY_A_HOST)
    found = [await match_privacy_repo.search(db, text, in_logs=False, server_id=server_id) for text in texts]
    return {ref.id for refs in found for ref in refs}


async def _best_drill(db: Reader, server_id: int, member: int) -> list[int]:
    """It goes last, with the personal best, which the audit holds their other drills against."""
    best = await drill_repo.best_of(db, server_id, member)
    return [best.match_id] if best else []
