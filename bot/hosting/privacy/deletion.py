"""Deleting a member's data everywhere.

Finished matches and sessions go first, a few to a transaction, so that nobody waits long for the database. All else in
a server is one transaction. Each step leaves the records whole, and can be done again.
"""

import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bot.games.game import STAND_INS
from bot.hosting.clock import Clock
from bot.hosting.errands import Redraw, queue
from bot.hosting.evening.combats import Combats
from bot.hosting.occasions.tournament_runner import TournamentRunner
from bot.hosting.privacy.arena_exit import guilds_that_end, leave_arena
from bot.hosting.privacy.arena_redaction import arena_prose, redact_arena
from bot.hosting.privacy.match_redaction import Kinds, redact_match
from bot.hosting.privacy.session_redaction import leave_session, redact_session
from bot.hosting.privacy.traces import Traces
from bot.hosting.records import Records
from bot.hosting.recovery import DAMAGE, Unreadable
from bot.hosting.redaction import Redaction
from bot.hosting.rulebook import Rulebook
from bot.store import drill, honours, sessions
from bot.store.database import Store
from bot.store.matches import MatchRef
from bot.store.privacy import deletions, holdings, match_records, session_records
from bot.store.session import Reader, Transaction

log = logging.getLogger(__name__)

MATCHES_AT_ONCE = 5
CANCELLED_BY_A_HOST = "A host cancelled "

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
        records: Records,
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
            log.error("A damaged record holds up a deletion until the next start. Run `critfizzle check`.")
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
            if role_id := await honours.rank_role(db, server_id, member):
                roles_left += not await take_role(server_id, member, role_id)
            async with self._store.transaction(server_id) as tx:
                await self._leave_server(tx, traces, server_id, stand_in)
        async with self._store.transaction(member) as tx:
            await holdings.delete_personal(tx, member)
            await deletions.finish(tx, member)
        return Deleted(len(traces.match_ids), roles_left)

    async def _redact_history(self, traces: Traces, server_id: int, stand_in: int) -> None:
        db, member = self._store.reader, traces.member
        redaction = await _redactions(db, server_id, member, stand_in)
        ids = set(traces.match_ids[server_id])
        if redaction().prose.reasons:  # A host's reason is in fights that do not have their id.
            cancelled = await match_records.search(db, CANCELLED_BY_A_HOST, in_logs=False)
            ids |= {ref.id for ref in cancelled if ref.server_id == server_id}
        finished = sorted(ids - {*await traces.recent(db, server_id), *await _best_drill(db, server_id, member)})
        for start in range(0, len(finished), MATCHES_AT_ONCE):
            async with self._store.transaction(server_id) as tx:
                for match_id in finished[start : start + MATCHES_AT_ONCE]:
                    await redact_match(tx, self._kinds, MatchRef(server_id, match_id), redaction())
        for session_id in await session_records.attended(db, server_id, member):
            if (session := await sessions.get(db, server_id, session_id)) and session.ended_at:
                async with self._store.transaction(server_id) as tx:
                    await redact_session(tx, server_id, session_id, member, stand_in)

    async def _leave_server(self, tx: Transaction, traces: Traces, server_id: int, stand_in: int) -> None:
        member, now = traces.member, self._clock()
        for match_id in await traces.recent(tx, server_id):
            with suppress(Unreadable):
                await self._leave_match(tx, MatchRef(server_id, match_id), member)
        await leave_arena(tx, self._tournaments, await self._rulebook.of(server_id), server_id, member, now)
        redaction = await _redactions(tx, server_id, member, stand_in)
        # Asked again, since leaving may have opened a sequel.
        for match_id in {*await traces.recent(tx, server_id), *await _best_drill(tx, server_id, member)}:
            await redact_match(tx, self._kinds, MatchRef(server_id, match_id), redaction())
        for session_id in await session_records.attended(tx, server_id, member):
            if (session := await sessions.get(tx, server_id, session_id)) and not session.ended_at:
                await leave_session(tx, self._combats, session, member, now)
            await redact_session(tx, server_id, session_id, member, stand_in)
        await redact_arena(tx, server_id, member, stand_in, redaction().prose)
        await holdings.disown(tx, server_id, member, stand_in)

    async def _leave_match(self, tx: Transaction, ref: MatchRef, member: int) -> None:
        match = await self._records.load(tx, ref)
        if match.row.deadline is None:
            return
        while match.row.deadline is not None and (action := match.kind.farewell(match.state, member)):
            match, before = await self._records.play(tx, match, [action]), match
            assert match is not before, "a farewell must change something"
        for shown in filter(None, (ref, match.sequel)):
            await queue(tx, ref.server_id, Redraw(shown.id))


def _stand_in(salt: str, server_id: int) -> int:
    """Another in each server, so that nothing ties one server's records to another's."""
    return STAND_INS[int.from_bytes(hashlib.sha256(f"{salt}:{server_id}".encode()).digest()) % len(STAND_INS)]


async def _redactions(db: Reader, server_id: int, member: int, stand_in: int) -> Callable[[], Redaction]:
    """Each match needs one of its own."""
    prose, guild_ids = await arena_prose(db, server_id, member), await guilds_that_end(db, server_id, member)
    return partial(Redaction, member, stand_in, prose, guild_ids)


async def _best_drill(db: Reader, server_id: int, member: int) -> list[int]:
    """It goes last, with the personal best, which the audit holds their other drills against."""
    best = await drill.best_of(db, server_id, member)
    return [best.match_id] if best else []
