"""Who may take part in a night or tournament, by where it is held.

A call to the ring mentions the fighters. That would add an outsider to a private thread, and in a private channel they
would never see it.
"""

import asyncio

from bot.arena.nights.service import Nights
from bot.arena.tournaments.service import Tournaments
from bot.core.errors import Refusal
from bot.live.delivery import Placement
from cogs.core.client import Interaction, server_of
from cogs.core.messages import place_of

ONLY_THERE = "is held in a private channel or thread. If you have access, use this there."


async def require_night_viewable(nights: Nights, interaction: Interaction) -> None:
    place = await nights.place(server_of(interaction))
    if place and not await interaction.client.places.may_view(interaction, place):
        raise Refusal(f"The night {ONLY_THERE}")


async def require_tournament_viewable(
    tournaments: Tournaments, interaction: Interaction, tournament_id: int | None, *, share: bool = False
) -> None:
    """Those who are entered may look and check in from anywhere."""
    places = interaction.client.places
    place, members = await tournaments.origin(server_of(interaction), tournament_id)
    if place and interaction.user.id not in members and not await places.may_view(interaction, place):
        raise Refusal(f"The tournament {ONLY_THERE}")
    if place and share and not await places.may_move(place, place_of(interaction)):
        raise Refusal("The tournament is held in a private place, so I cannot share it here. Leave out share.")


async def may_list(nights: Nights, interaction: Interaction, place: Placement, members: list[int]) -> bool:
    """Whether a night may call a challenge away from `place`: nobody new would see it, and its members can follow."""
    places, night = interaction.client.places, await nights.place(server_of(interaction))
    if not (night and await places.may_move(place, night)):
        return False
    if await places.may_move(night, place):
        return True
    return all(await asyncio.gather(*(places.member_may_view(member, night) for member in members)))
