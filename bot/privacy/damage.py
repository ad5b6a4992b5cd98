"""A damaged record holds up no deletion. The log names none by its contents, which may be the member's."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from pydantic import TypeAdapter

from bot.arena.rules.fighter import Build, starting_build
from bot.arena.rules.ruleset import Ruleset
from bot.core.errors import DAMAGE
from bot.db.protocols import Reader, Transaction
from bot.privacy.repo import damaged_records as rows
from bot.privacy.repo.holdings import Column
from bot.tabletop.checks.repo import Call
from bot.tabletop.combat import repo as combat_repo
from bot.tabletop.rules.options import TableOptions
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.sessions import repo as session_repo

log = logging.getLogger(__name__)

_BUILDS, _SHEETS = Column("fighters", "build"), Column("characters", "sheet")
_OPTIONS, _CALLS = Column("sessions", "options"), Column("session_calls", "document")
_REFERENCES = Column("random_tables", "refers_to")
_ADAPTERS: dict[Column, TypeAdapter[Any]] = {
    _BUILDS: TypeAdapter(Build),
    _SHEETS: TypeAdapter(Sheet),
    _OPTIONS: TypeAdapter(TableOptions),
    _CALLS: TypeAdapter(Call),
    _REFERENCES: TypeAdapter(dict[str, int]),
}


def is_readable(adapter: TypeAdapter[Any], text: str) -> bool:
    try:
        adapter.validate_json(text)
    except DAMAGE:
        return False
    return True


@asynccontextmanager
async def skipping_damage(tx: Transaction, server_id: int, what: str) -> AsyncIterator[None]:
    """For a step that is a courtesy to the others. Without it, the stand-in keeps the member's place."""
    try:
        async with rows.savepoint(tx, DAMAGE):
            yield
    except DAMAGE:
        log.error("A deletion could not leave %s in server %s. Run `critfizzle check`.", what, server_id)


async def reset_damaged_builds(tx: Transaction, rules: Ruleset, server_id: int, member: int) -> None:
    """Or the member's fighters could not be loaded to retire."""
    plain = _ADAPTERS[_BUILDS].dump_json(starting_build(rules, next(iter(rules.classes)))).decode()
    for fighter_id in await _damaged(tx, _BUILDS, server_id, "owner_id", member):
        await rows.overwrite(tx, _BUILDS, fighter_id, plain)


async def redact_despite_damage(
    tx: Transaction, server_id: int, session_id: int, member: int, redact: Callable[[], Awaitable[None]]
) -> None:
    """A session cannot be skipped, since it holds the member's text. So what stands in the way goes, its fight last."""

    async def succeeds() -> bool:
        with suppress(*DAMAGE):
            async with rows.savepoint(tx, DAMAGE):
                await redact()
            return True
        return False

    if await succeeds():
        return
    log.error("A deletion is discarding the damaged parts of session %s. Run `critfizzle check`.", session_id)
    await _discard_damaged_parts(tx, server_id, session_id, member)
    if not await succeeds():
        if session := await session_repo.get(tx, server_id, session_id):
            await combat_repo.delete(tx, session)
        await redact()


async def _discard_damaged_parts(tx: Transaction, server_id: int, session_id: int, member: int) -> None:
    if await _damaged(tx, _OPTIONS, server_id, "id", session_id):
        await rows.overwrite(tx, _OPTIONS, session_id, "{}")
    for table_id in await _damaged(tx, _REFERENCES, server_id, "server_id", server_id):
        await rows.overwrite(tx, _REFERENCES, table_id, "{}")
    for call_id in await _damaged(tx, _CALLS, server_id, "session_id", session_id):
        await rows.delete(tx, _CALLS, call_id)
    for character_id in await _damaged(tx, _SHEETS, server_id, "owner_id", member):
        await rows.delete(tx, _SHEETS, character_id)
    for player in await session_repo.players(tx, session_id):
        if await _damaged(tx, _SHEETS, server_id, "owner_id", player):
            await session_repo.unseat(tx, session_id, player)


async def _damaged(db: Reader, column: Column, server_id: int, key: str, value: int) -> list[int]:
    found = await rows.texts(db, column, server_id, key, value)
    return [id_ for id_, text in found.items() if not is_readable(_ADAPTERS[column], text)]
