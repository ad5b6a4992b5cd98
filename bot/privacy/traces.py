"""Where a member has left traces: in which servers, and in which of their matches."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from bot.db.protocols import Reader
from bot.matches import repo as match_repo
from bot.matches.presenter import MatchRef
from bot.matches.privacy import repo as match_privacy_repo
from bot.privacy.repo import holdings


@dataclass(frozen=True)
class Traces:
    member: int
    match_ids: dict[int, list[int]]
    """By server, with every server that holds anything."""
    were_live: dict[int, list[int]]
    newest_match: int
    """These two are from before the search, which the member may have played on through."""

    @classmethod
    async def of(cls, db: Reader, member: int) -> Self:
        newest, live = await match_privacy_repo.newest_id(db), await match_repo.due_by(db, None)
        found = _by_server(await match_privacy_repo.search(db, str(member), in_logs=True))
        servers = sorted(found.keys() | await holdings.servers_of(db, member))
        match_ids = {one: sorted({*found[one], *await match_privacy_repo.seated(db, one, member)}) for one in servers}
        return cls(member, match_ids, _by_server(live), newest)

    async def recent(self, db: Reader, server_id: int) -> list[int]:
        """The matches that mention the member and are live, or have been since the search began."""
        return await match_privacy_repo.mentioning(
            db, server_id, self.member, self.were_live[server_id], self.newest_match
        )


def _by_server(refs: Iterable[MatchRef]) -> dict[int, list[int]]:
    ids = defaultdict(list)
    for ref in refs:
        ids[ref.server_id].append(ref.id)
    return ids
