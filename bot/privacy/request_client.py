"""The command line's side of a deletion: store the request, and see that it is carried out."""

import asyncio
import time
from pathlib import Path

from bot.core.database_address import Address, is_postgres
from bot.db import drivers
from bot.db.drivers import sqlite_lock
from bot.db.protocols import Reader
from bot.db.schema import NO_SERVER
from bot.db.shards import repo as shard_repo
from bot.db.shards.lease import EXPIRY_SECONDS
from bot.db.shards.repo import Shard
from bot.db.store import Store
from bot.privacy.repo import deletion_requests as rows
from bot.privacy.repo.deletion_requests import Request
from bot.privacy.requests import shard_of
from bot.privacy.subjects import Subject
from bot.services import Services

POLL_SECONDS = 0.25


async def submit(address: Address, subject: Subject) -> Request:
    """Returns the finished request."""
    with drivers.as_store_error(address):
        driver = await drivers.connect(address, exclusive=False)
        try:
            async with driver.transaction(NO_SERVER) as tx:
                request = await rows.add(tx, subject.scope, subject.id)
            is_waiting = False
            while not (request := await rows.get(driver.reader, request.id) or request).is_finished:
                if not await _is_served(address, driver.reader, subject):
                    await _carry_out(address, request)
                    continue
                if not is_waiting:
                    print("Waiting for the running bot, which does it once it is connected to Discord.", flush=True)
                    is_waiting = True
                await asyncio.sleep(POLL_SECONDS)
            return request
        finally:
            await driver.close()


async def _is_served(address: Address, db: Reader, subject: Subject) -> bool:
    """Whether a process is running that would take the request."""
    if not is_postgres(address):
        return await sqlite_lock.is_locked(Path(address))
    # A process that was killed still holds its lease, but no longer renews it.
    first, deadline = await _renewals(db, subject), time.monotonic() + EXPIRY_SECONDS
    while first and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
        if await _renewals(db, subject) != first:
            return True
    return False


async def _renewals(db: Reader, subject: Subject) -> list[int]:
    leases = [one for one in await shard_repo.overlapping(db, [Shard(0, 1)]) if one.holder is not None]
    return [one.renewals for one in leases if one.shard.id == shard_of(subject.id, one.shard.total)]


async def _carry_out(address: Address, request: Request) -> None:
    """Without Discord, so it can take back no role, and has only the operator's word that the bot has left a server."""

    async def keep_role(_server_id: int, _member: int, _role_id: int) -> bool:
        return False

    store = await Store.open(address)
    services = Services(store, clock=lambda: int(time.time()))
    try:
        await services.deletion_requests.carry_out(request, keep_role, has_bot=lambda _: False)
    finally:
        await asyncio.gather(store.close(), services.close())
