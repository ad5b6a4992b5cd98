"""Zoe, who deletes her data. Ids are as large as Discord's, since a deletion finds them by their value."""

import pytest

from bot.app.offline import audit
from tests.databases import contents
from tests.service_harness import CHANNEL, SERVER

ZOE, ASH, BIRCH, CEDAR = range(81_000_000_000_000_001, 81_000_000_000_000_005)


@pytest.fixture(autouse=True)
async def members(arena, inline_workers, no_pictures):
    for member, name in ((ZOE, "Zqzoe"), (ASH, "Ash"), (BIRCH, "Birch"), (CEDAR, "Cedar")):
        await arena.create(member, name)


@pytest.fixture
def delete(arena, database):
    """It also checks that nothing of the member is left, and that the audit finds nothing new."""

    async def delete_and_check(member=ZOE, services=None):
        known = (await audit(database)).problems
        await (services or arena.services).deletion.delete(member, None)
        rows = [row for rows in (await contents(database)).values() for row in rows]
        assert [row for row in rows if str(member) in str(row) or "zq" in str(row).lower()] == []
        assert (await audit(database)).problems == known

    return delete_and_check


async def is_whole(arena, database):
    """The audit passes, and no retired fighter holds gold or a debt."""
    query = "SELECT COUNT(*) FROM fighters f JOIN accounts a ON a.id = f.id WHERE retired_at > 0 AND balance <> 0"
    problems = [one for one in (await audit(database)).problems if "record or rank points" not in one]
    return not problems and not await arena.store.reader.count(query)


async def seat(arena, kind, table, action, *players):
    async def join(*_):
        return [action("join", player, "Zq" if player == ZOE else "Another") for player in players]

    await arena.services.matches.open(kind, SERVER, CHANNEL, table, join, arena.presenter)
    return arena.last.ref
