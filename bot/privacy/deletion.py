"""Deleting a member's or a server's data, and erasing what is kept only for a while.

For a member, the hooks first redact finished history in short transactions, so that nobody waits long for the
database. All else in a server is one transaction. Each step leaves the records consistent, and can be repeated.
"""

import hashlib
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.clock import DAY, HOUR
from bot.core.errors import DAMAGE, Unavailable
from bot.core.redaction import STAND_INS
from bot.db.hooks import Leaver, PrivacyHook, PrivacyHooks, find_servers, tables_of
from bot.db.schema import NO_SERVER
from bot.db.store import Service, Store
from bot.privacy import repo
from bot.privacy.repo import Request, Scope, Status
from bot.scheduler.service import Job

log = logging.getLogger(__name__)

POLL_SECONDS = 5

TakeRole = Callable[[int, int, int], Awaitable[bool]]
"""Takes a server, a member and a role. Returns whether the member is now without it."""


class Deleted(NamedTuple):
    servers: int
    roles_left: int
    """The roles that Discord did not let us take back."""


@dataclass
class Deletion:
    _store: Store
    _hooks: PrivacyHooks

    async def unfinished(self) -> list[int]:
        """The members whose deletion was interrupted."""
        return await repo.unfinished_deletions(self._store.reader)

    async def resume(self, member: int, take_role: TakeRole) -> None:
        if member not in await self.unfinished():
            return  # It has been finished meanwhile. Another would take what the member has made since.
        try:
            await self.delete(member, take_role)
        except DAMAGE:  # With no traceback, which would quote the record.
            log.error("A deletion failed, and will be tried again at the next start. Run `critfizzle check`.")
        else:
            log.info("Finished a member's deletion that was cut short.")

    async def delete(self, member: int, take_role: TakeRole) -> Deleted:
        db, hooks, roles_left = self._store.reader, self._hooks(), 0
        async with self._store.transaction(member) as tx:
            salt = await repo.begin_deletion(tx, member)
        servers = await find_servers(db, hooks, member)
        for server_id in servers:
            leaver = Leaver(server_id, member, _stand_in(salt, server_id))
            for hook in hooks:
                await hook.prepare(leaver)
            for role_id in [role_id for hook in hooks for role_id in await hook.granted_roles(db, leaver)]:
                if not await take_role(server_id, member, role_id):
                    roles_left += 1
            await self._leave_server(hooks, leaver)
        async with self._store.transaction(member) as tx:
            for hook in hooks:
                await hook.delete_personal(tx, member)
            await repo.finish_deletion(tx, member)
        await self._store.erase_deleted()
        return Deleted(len(servers), roles_left)

    async def _leave_server(self, hooks: Sequence[PrivacyHook], leaver: Leaver) -> None:
        async with self._store.transaction(leaver.server_id) as tx:
            for hook in hooks:
                await hook.leave(tx, leaver)
            for hook in hooks:
                await hook.redact(tx, leaver)
            # Last, since the hooks find the member's data by these columns.
            for table in reversed(tables_of(hooks)):
                await table.remove_member(tx, *leaver)


class PendingRequest(NamedTuple):
    id: int
    subject_id: int

    def __str__(self) -> str:
        """For the log, which must not name the member."""
        return f"request {self.id}"


class DeletionRequests(Service):
    """The operator's deletions, of a member or a server.

    The command line only stores a request. The process that serves the server carries it out, since it alone knows
    whether the bot is still there, and holds its caches. With no bot running, the command line does so itself.
    """

    _deletion: Deletion
    _hooks: PrivacyHooks

    def job(
        self, run: Callable[[PendingRequest], Awaitable[None]], is_ready: Callable[[], bool]
    ) -> Job[PendingRequest]:
        async def due() -> list[PendingRequest]:
            return [PendingRequest(request.id, request.subject_id) for request in await self.unfinished()]

        return Job(
            "The operator's deletion",
            due,
            run,
            # A member's id falls on a shard as a server's does, so exactly one process takes each request.
            server_of=lambda request: request.subject_id,
            can_run=lambda _: is_ready(),
            poll_seconds=POLL_SECONDS,
            retry_seconds=POLL_SECONDS,
        )

    async def unfinished(self) -> list[Request]:
        return await repo.unfinished_requests(self._store.reader)

    async def carry_out(self, request_id: int, take_role: TakeRole, has_bot: Callable[[int], bool]) -> None:
        """A request that an outage or a crash interrupts stays unfinished, and is safe to run again."""
        request = await repo.get_request(self._store.reader, request_id)
        if request is None or request.is_finished:
            return
        status, roles_left = Status.DONE, 0
        try:
            if request.scope is Scope.MEMBER:
                roles_left = (await self._deletion.delete(request.subject_id, take_role)).roles_left
            elif request.status is Status.WAITING and has_bot(request.subject_id):
                status = Status.IN_USE
            else:
                await self._delete_server(request)
        except Unavailable:
            raise
        except Exception as error:  # With no traceback, which may quote a record.
            log.error("The operator's deletion failed with %s. Run `critfizzle check`.", type(error).__name__)
            status = Status.FAILED
        async with self._store.transaction(NO_SERVER) as tx:
            await repo.finish_request(tx, request.id, status, roles_left, self._clock())
        await self._store.erase_deleted()
        if status is Status.DONE:
            log.info("Deleted a %s's data, as the operator asked.", request.scope)

    async def _delete_server(self, request: Request) -> None:
        server_id, hooks = request.subject_id, self._hooks()
        async with self._store.transaction(server_id) as tx:
            await repo.start_request(tx, request.id)
            for hook in hooks:
                await hook.stop_server(tx, server_id)
        for table in reversed(tables_of(hooks)):
            async for batch in table.server_batches(self._store.reader, server_id):
                async with self._store.transaction(server_id) as tx:
                    await table.delete_batch(tx, server_id, batch)
        for hook in hooks:
            hook.forget_server(server_id)


class Retention(Service):
    _hooks: PrivacyHooks

    def job(self) -> Job[str]:
        async def due() -> list[str]:
            return ["every server"]

        return Job("Erasing old data", due, lambda _: self.sweep(), lambda _: None, poll_seconds=HOUR)

    async def sweep(self) -> None:
        now = self._clock()
        for hook in self._hooks():
            async with self._store.transaction(NO_SERVER) as tx:
                await hook.delete_expired(tx, now)
        async with self._store.transaction(NO_SERVER) as tx:
            await repo.delete_requests_finished_before(tx, now - DAY)
        await self._store.erase_deleted()


def _stand_in(salt: str, server_id: int) -> int:
    """A different one in each server, so that nothing links one server's records to another's."""
    return STAND_INS[int.from_bytes(hashlib.sha256(f"{salt}:{server_id}".encode()).digest()) % len(STAND_INS)]
