"""What a transaction leaves to be said or done in Discord. An errand is a row, so a crash loses none."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Discriminator, TypeAdapter

from bot.store import agenda
from bot.store.session import Transaction


class News(StrEnum):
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
    news: News
    text: str = ""
    """Plain, like a refusal's."""
    pings: tuple[int, ...] = ()
    role_id: int | None = None
    type: Literal["notice"] = "notice"


@dataclass(frozen=True)
class Usher:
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


Errand = Notice | Usher | Redraw | RankChanged
ERRAND: TypeAdapter[Errand] = TypeAdapter(Annotated[Errand, Discriminator("type")])


async def queue(tx: Transaction, server_id: int, errand: Errand) -> None:
    await agenda.add_errand(tx, server_id, ERRAND.dump_json(errand).decode())
