"""What a transaction leaves to be said or done in Discord. An errand is a row, so a crash loses none."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Discriminator, TypeAdapter

from bot.db.protocols import Transaction
from bot.scheduler import repo as scheduler_repo

MAX_RESULT_DELAY = 7 * 24 * 3600
MAX_CALL_DELAY = 300
"""Seconds for which a refused notice is tried again. A call to act soon stops being true."""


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


@dataclass(frozen=True)
class Notice:
    """A message in the channel of a night or tournament."""

    venue_id: int
    news: NoticeType
    text: str = ""
    """Plain, like a refusal's."""
    pings: tuple[int, ...] = ()
    role_id: int | None = None
    refused_at: int | None = None
    """When Discord first refused it for a lack of permission."""
    type: Literal["notice"] = "notice"

    def has_expired(self, now: int) -> bool:
        is_result = self.news in (NoticeType.REPORT, NoticeType.TOURNAMENT_OVER, NoticeType.TITLE)
        return self.refused_at is not None and now > self.refused_at + (
            MAX_RESULT_DELAY if is_result else MAX_CALL_DELAY
        )


@dataclass(frozen=True)
class PostFight:
    """Show a fight that has been called, in its ring."""

    venue_id: int
    match_id: int
    ring: int
    type: Literal["usher"] = "usher"


@dataclass(frozen=True)
class Redraw:
    match_id: int
    type: Literal["redraw"] = "redraw"


@dataclass(frozen=True)
class RankChanged:
    member: int
    type: Literal["rank_changed"] = "rank_changed"


OutboxItem = Notice | PostFight | Redraw | RankChanged
OUTBOX_ITEM: TypeAdapter[OutboxItem] = TypeAdapter(Annotated[OutboxItem, Discriminator("type")])


async def enqueue(tx: Transaction, server_id: int, errand: OutboxItem) -> None:
    await scheduler_repo.add_item(tx, server_id, OUTBOX_ITEM.dump_json(errand).decode())
