"""Discord roles by rank. A member has one at most: that of their highest fighter."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.arena.fighters import repo as fighter_repo
from bot.arena.rulesets.service import Rulebook
from bot.arena.standings import repo
from bot.db.store import Store
from bot.scheduler.outbox import RankChanged, queue
from bot.servers.settings.service import ServerSettings, Settings

SwapRole = Callable[[int, int | None, int | None], Awaitable[bool]]
"""Takes a member, the role to take away and the role to give. Returns whether it was done."""


class RankRoles:
    def __init__(self, store: Store, rulebook: Rulebook, settings: Settings) -> None:
        self._store = store
        self._rulebook = rulebook
        self._settings = settings

    async def assign(self, server_id: int, rank: int, role_id: int | None) -> ServerSettings:
        """With no role, the rank has none of its own."""

        def edit(old: ServerSettings) -> ServerSettings:
            others = {key: role for key, role in old.rank_roles.items() if key != rank}
            return replace(old, rank_roles=others | ({rank: role_id} if role_id else {}))

        changed = await self._settings.change(server_id, edit)
        async with self._store.transaction(server_id) as tx:
            for member in await fighter_repo.owners(tx, server_id):
                await queue(tx, server_id, RankChanged(member))
        return changed

    async def sync(self, server_id: int, member: int, swap: SwapRole) -> None:
        db, roles = self._store.reader, (await self._settings.of(server_id)).rank_roles
        given, due = await repo.rank_role(db, server_id, member), None
        if roles:
            rules, owned = await self._rulebook.of(server_id), await fighter_repo.ever_owned_by(db, server_id, member)
            rank = max((rules.rank(one.rank_points) for one in owned if one.retired_at is None), default=-1)
            due = roles.get(max((key for key in roles if key <= rank), default=-1))
        if due != given and await swap(member, given, due):
            async with self._store.transaction(server_id) as tx:
                await repo.save_rank_role(tx, server_id, member, due)
                if due and not await fighter_repo.ever_owned_by(
                    tx, server_id, member
                ):  # They deleted their data meanwhile.
                    await queue(tx, server_id, RankChanged(member))
