"""Zoe, who deletes her data. Ids are as large as Discord's, since a deletion finds them by their value."""

from bot.app.offline import audit
from tests.service_harness import CHANNEL, SERVER

ZOE, ASH, BIRCH, CEDAR = range(81_000_000_000_000_001, 81_000_000_000_000_005)


async def is_consistent(arena, database):
    """The audit passes, and no retired fighter holds gold or a debt."""
    query = "SELECT COUNT(*) FROM fighters f JOIN accounts a ON a.id = f.id WHERE retired_at > 0 AND balance <> 0"
    problems = [one for one in (await audit(database)).problems if "record or rank points" not in one]
    return not problems and not await arena.store.reader.count(query)


async def seat(arena, match_type, table, action, *players):
    async def join(*_):
        return [action("join", player, "Zq" if player == ZOE else "Another") for player in players]

    await arena.services.matches.open(match_type, SERVER, CHANNEL, table, join, arena.presenter)
    return arena.last.ref
