"""Deletions that the operator asks for.

The command line only stores a request. The process that serves the server carries it out, since it alone knows whether
the bot is still there, and holds its caches. With no bot running, the command line carries it out itself.
"""

import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.core.clock import Clock
from bot.core.errors import Unavailable
from bot.db.hooks import PrivacyHooks, tables_of
from bot.db.schema import NO_SERVER
from bot.db.store import Store
from bot.privacy import repo
from bot.privacy.deletion import Deletion, TakeRole
from bot.privacy.repo import Request, Scope, Status
from bot.scheduler.service import Job

log = logging.getLogger(__name__)

POLL_SECONDS = 5


class PendingRequest(NamedTuple):
    id: int
    subject_id: int

    def __str__(self) -> str:
        """For the log, which must not name the member."""
        return f"request {self.id}"


class DeletionRequests:
    def __init__(self, store: Store, clock: Clock, deletion: Deletion, hooks: PrivacyHooks) -> None:
        self._store = store
        self._clock = clock
        self._deletion = deletion
        self._hooks = hooks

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

    async def carry_out_if_unfinished(self, id_: int, take_role: TakeRole, has_bot: Callable[[int], bool]) -> None:
        for request in await self.unfinished():
            if request.id == id_:
                await self.carry_out(request, take_role, has_bot)

    async def carry_out(self, request: Request, take_role: TakeRole, has_bot: Callable[[int], bool]) -> None:
        """After an outage or a crash it is still unfinished, and can be begun again."""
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
