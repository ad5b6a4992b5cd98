"""What is still to be posted or done in Discord. An item is stored with its cause, so a crash loses none."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Discriminator, Field, TypeAdapter, with_config

from bot.db.protocols import Reader, Transaction
from bot.matches.storage import Redraw
from bot.scheduler import repo as scheduler_repo

RESULT_RETRY_SECONDS = 7 * 24 * 3600
CALL_RETRY_SECONDS = 300
"""How long a refused notice is retried. A call to act is soon out of date."""


class NoticeType(StrEnum):
    CALL_FOR_FIGHTS = "call_for_fights"
    UP_NEXT = "up_next"
    DROPPED = "dropped"
    LAST_CALL = "last_call"
    REPORT = "report"
    CHECK_IN = "check_in"
    TOURNAMENT_OVER = "tournament_over"
    TITLE = "title"
    PERMISSION = "permission"


@with_config(serialize_by_alias=True)
@dataclass(frozen=True)
class Notice:
    """A message in the channel of a night or tournament."""

    venue_id: int
    kind: Annotated[NoticeType, Field(alias="news")]
    text: str = ""
    """Plain text, not markup."""
    pings: tuple[int, ...] = ()
    role_id: int | None = None
    refused_at: int | None = None
    """When Discord first refused it for a lack of permission."""
    type: Literal["notice"] = "notice"

    def has_expired(self, now: int) -> bool:
        if self.refused_at is None:
            return False
        is_result = self.kind in (NoticeType.REPORT, NoticeType.TOURNAMENT_OVER, NoticeType.TITLE)
        return now > self.refused_at + (RESULT_RETRY_SECONDS if is_result else CALL_RETRY_SECONDS)


@dataclass(frozen=True)
class PostFight:
    """Post the first board of a called fight, in its ring."""

    venue_id: int
    match_id: int
    ring: int
    type: Literal["usher"] = "usher"


@dataclass(frozen=True)
class RankChanged:
    member: int
    type: Literal["rank_changed"] = "rank_changed"


OutboxItem = Notice | PostFight | Redraw | RankChanged
_DOCUMENT: TypeAdapter[OutboxItem] = TypeAdapter(Annotated[OutboxItem, Discriminator("type")])


async def enqueue(tx: Transaction, server_id: int, item: OutboxItem) -> None:
    await scheduler_repo.add_item(tx, server_id, _DOCUMENT.dump_json(item).decode())


async def pending(db: Reader, server_id: int) -> dict[int, OutboxItem]:
    """By id, oldest first."""
    return {id_: _DOCUMENT.validate_json(text) for id_, text in await scheduler_repo.outbox_items(db, server_id)}
