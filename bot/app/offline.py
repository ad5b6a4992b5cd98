"""The services as the command line uses them: without Discord, and perhaps beside a running bot."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from bot.app.games import MATCH_TYPES
from bot.audit import Audit, run_checks
from bot.core.database_address import Address, is_postgres
from bot.db import drivers, schema, shard_leases
from bot.db.drivers import sqlite_lock
from bot.db.hooks import tables_of
from bot.db.protocols import Reader, ReadSnapshot
from bot.db.schema import NO_SERVER
from bot.db.shard_leases import Shard
from bot.db.store import Store
from bot.dice import fair
from bot.dice.randomness import Randomness
from bot.matches.match_type import MatchTypeClass
from bot.privacy import repo
from bot.privacy.repo import Request, Scope
from bot.scheduler.lease import EXPIRY_SECONDS
from bot.services import Services

POLL_SECONDS = 0.25


@dataclass(frozen=True)
class ReadOnlyDriver:
    """Lets the services be built on a snapshot, for work that changes nothing."""

    reader: Reader

    def transaction(self, server_id: int = NO_SERVER) -> NoReturn:
        raise RuntimeError("A snapshot cannot be written.")

    migration_transaction = transaction

    async def erase_deleted(self) -> None: ...

    async def close(self) -> None: ...


@asynccontextmanager
async def read_only(
    address: Address, face: fair.Face = fair.face, games: Sequence[MatchTypeClass] = MATCH_TYPES
) -> AsyncIterator[tuple[ReadSnapshot, Services]]:
    """The database as it stands now, and services that can read it."""
    async with drivers.read_snapshot(address) as db:
        if await schema.version(db) < schema.latest():
            raise schema.UnknownSchema("start the bot once, to set it up or upgrade it")
        await schema.require_every_table(db)
        yield db, Services(Store(ReadOnlyDriver(db)), games, randomness=Randomness(face=face))


async def audit(address: Address, face: fair.Face = fair.face, games: Sequence[MatchTypeClass] = MATCH_TYPES) -> Audit:
    async with read_only(address, face, games) as (db, services):
        return await run_checks(db, tables_of(services.privacy_hooks()), services.audit_checks)


async def request_deletion(address: Address, scope: Scope, subject_id: int) -> Request:
    """Store the request, and wait for a running bot to carry it out or else do so here. Returns it finished."""
    with drivers.as_store_error(address):
        driver = await drivers.connect(address, exclusive=False)
        try:
            async with driver.transaction(NO_SERVER) as tx:
                request = await repo.add_request(tx, scope, subject_id)
            is_waiting = False
            while not (request := await repo.get_request(driver.reader, request.id) or request).is_finished:
                if not await _is_served(address, driver.reader, subject_id):
                    await _carry_out(address, request)
                    continue
                if not is_waiting:
                    print("Waiting for the running bot, which does it once it is connected to Discord.", flush=True)
                    is_waiting = True
                await asyncio.sleep(POLL_SECONDS)
            return request
        finally:
            await driver.close()


async def _is_served(address: Address, db: Reader, subject_id: int) -> bool:
    """Whether a process is running that would take the request."""
    if not is_postgres(address):
        return await sqlite_lock.is_locked(Path(address))
    # A process that was killed still holds its lease, but no longer renews it.
    first, deadline = await _renewals(db, subject_id), time.monotonic() + EXPIRY_SECONDS
    while first and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
        if await _renewals(db, subject_id) != first:
            return True
    return False


async def _renewals(db: Reader, subject_id: int) -> list[int]:
    """The renewal counts of the leases that cover the id's shard, which follows from Discord's formula."""
    leases = [one for one in await shard_leases.overlapping(db, [Shard(0, 1)]) if one.holder is not None]
    return [one.renewals for one in leases if one.shard.id == (subject_id >> 22) % one.shard.total]


async def _carry_out(address: Address, request: Request) -> None:
    """Without Discord, it cannot take back roles or check that the bot has left a server."""

    async def keep_role(_server_id: int, _member: int, _role_id: int) -> bool:
        return False

    store = await Store.open(address)
    services = Services(store, MATCH_TYPES)
    try:
        await services.deletion_requests.carry_out(request.id, keep_role, has_bot=lambda _: False)
    finally:
        await asyncio.gather(store.close(), services.close())
