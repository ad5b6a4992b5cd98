"""Where a night or tournament takes place in Discord."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from pydantic import Field, with_config

from bot.arena.rules.state import CompetitionKind
from bot.db import ids
from bot.live.delivery import Placement


class MissingPermission(StrEnum):
    """What the bot cannot do for a night or tournament, for lack of a permission."""

    POSTING = "posting"
    THREADS = "threads"
    PICTURES = "pictures"
    PING = "ping"
    ROLES = "roles"

    @property
    def explanation(self) -> str:
        return {
            MissingPermission.POSTING: (
                "The channel is gone, or I lack View Channel or Send Messages in it, so I can call no fights."
            ),
            MissingPermission.THREADS: (
                "I lack Create Public Threads or Send Messages in Threads, so fights stay in the channel."
            ),
            MissingPermission.PICTURES: "I lack Attach Files, so the bracket has no picture.",
            MissingPermission.PING: (
                "The night's role is not mentionable and I lack Mention Everyone, so nobody is pinged by it."
            ),
            MissingPermission.ROLES: "I lack Manage Roles, or a role is not below my own, so I cannot hand it out.",
        }[self]


@with_config(serialize_by_alias=True)
@dataclass
class Venue:
    """It is stored as JSON. After its creation, only the `OutboxSender` changes it."""

    id: int
    server_id: int
    kind: CompetitionKind
    channel_id: int
    parent_id: int | None
    """The parent channel, if the venue is a thread."""
    host_id: int
    """The host who is told of missing permissions."""
    message_id: int | None = None
    threads: dict[int, int] = field(default_factory=dict)
    """Thread ids by ring number."""
    reported_permissions: Annotated[list[MissingPermission], Field(alias="gaps_named")] = field(default_factory=list)
    """The missing permissions that the host has been told of."""
    out_of_reach: bool = False
    """Nothing can be posted there, so no fight is called to it."""

    @property
    def created_at(self) -> float:
        return ids.created_at(self.id)

    @property
    def place(self) -> Placement:
        return Placement(self.channel_id, self.parent_id)
