"""The topics of /help."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.servers.service import Area


class Topic(NamedTuple):
    title: str
    area: Area | None
    summary: str
    commands: tuple[str, ...]
    notes: str = ""


@dataclass(frozen=True)
class GameTopics:
    """Those that the registered games bring."""

    by_game: dict[str, Topic]
