"""A guild: fighters who share a treasury."""

from dataclasses import dataclass

from bot.core.errors import Refusal

MAX_GUILD_SIZE = 25

DEFAULT_TITHE = 40
"""Percent. With it, a guild whose fighters win half their fights breaks even."""


@dataclass(frozen=True, slots=True)
class Guild:
    id: int
    server_id: int
    name: str
    leader_id: int
    tithe: int
    treasury: int = 0
    """This and the fields below are computed from other rows, and not written by `repo.save`."""
    promised: int = 0
    """Fees for fights that are accepted and have not started."""
    size: int = 0
    wins: int = 0
    losses: int = 0

    @property
    def spare_gold(self) -> int:
        return self.treasury - self.promised


def checked_tithe(tithe: int) -> int:
    if not 0 <= tithe <= 100:
        raise Refusal("A tithe is 0 to 100 percent of the purse.")
    return tithe


def require_leader(guild: Guild, member: int) -> None:
    if guild.leader_id != member:
        raise Refusal(f"Only the leader of {guild.name} can do that.")


def require_room(guild: Guild) -> None:
    if guild.size >= MAX_GUILD_SIZE:
        raise Refusal(f"{guild.name} is full, with {guild.size} fighters.")
