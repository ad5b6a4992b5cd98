"""Signing up for a night or tournament: who may, by where it is held, and the private answers.

A call to the ring mentions the fighters. That would add an outsider to a private thread, and in a private channel they
would never see it.
"""

import asyncio

from bot.arena.nights.rules import NightPhase, Pairing
from bot.arena.nights.service import Nights, NightView
from bot.arena.tournaments.rules import Entry, Tournament
from bot.arena.tournaments.service import Tournaments
from bot.core.errors import Refusal
from bot.live.delivery import Placement
from cogs.arena.controls import FIGHT_NOW
from cogs.core.cards import Card
from cogs.core.client import Interaction, server_of
from cogs.core.controls import button
from cogs.core.messages import place_of
from cogs.core.text import bold, countdown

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


def on_the_list(pairing: Pairing | None, night: NightView) -> Card:
    if pairing is None:
        text = "You are looking for an opponent. I will pair you with someone near your rank"
        if night.phase is NightPhase.GATHERING:
            text += f" once the night opens {countdown(night.opens_at)}."
        else:
            text += ", and ping you."
    elif pairing.number:
        text = f"{bold(pairing.title)} is fight **{pairing.number}**. I will ping you when a ring is free."
    else:
        text = f"{bold(pairing.title)} gets its number when the night opens {countdown(night.opens_at)}."
    return Card(text, rows=[[] if pairing else [button("Spar while you wait", FIGHT_NOW)]])


def entered(tournament: Tournament, entry: Entry) -> Card:
    if tournament.bracket:
        return Card(f"{bold(tournament.options.name)} has started. I will ping you for each match.")
    start = f"{bold(tournament.options.name)} starts {countdown(tournament.starts_at)}"
    fee = tournament.options.fee
    cost = f"Each match costs {fee} gp." if tournament.options.fee_per_match else f"You have paid the fee of {fee} gp."
    if entry.checked_in:
        return Card(f"{bold(entry.name)} is checked in. {cost} {start}.")
    return Card(f"{bold(entry.name)} is entered. {cost} {start}, and I will ping you to check in before that.")
