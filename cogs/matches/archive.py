"""Buttons, autocomplete and the access check for finished matches of any game."""

from datetime import UTC, datetime

from discord import app_commands

from bot.core.errors import Refusal
from bot.matches.archive.export import Listing, join_players
from bot.matches.archive.service import Archive
from bot.matches.presenter import MatchRef
from cogs.core.cards import Control
from cogs.core.client import Interaction, server_of
from cogs.core.controls import MAX_CHOICES, Suggestions, address, button
from cogs.core.messages import place_of
from cogs.core.text import clip

VERIFY = "match.verify"
EXPORT = "match.export"


def verify_button(match: MatchRef) -> Control:
    return button("Verify dice", address(VERIFY, match.id))


def export_button(match: MatchRef) -> Control:
    return button("Export", address(EXPORT, match.id))


async def require_viewable(archive: Archive, interaction: Interaction, match: MatchRef, *, share: bool = False) -> None:
    """A match's record is for its players, and for those who can view the place where it was played."""
    places = interaction.client.places
    place, players = await archive.origin(match)
    if interaction.user.id not in players and not await places.may_view(interaction, place):
        raise Refusal("That was played in a private or deleted channel, so only its players can open it from here.")
    if share and not await places.may_move(place, place_of(interaction)):
        raise Refusal("That was played in a private or deleted channel, so I cannot share it here. Leave out share.")


async def suggest_matches(
    archive: Archive, interaction: Interaction, typed: str, game: str | None = None
) -> Suggestions:
    """An autocomplete for one game's matches, or all. Its values are for `Archive.find`."""
    found = await archive.search(server_of(interaction), interaction.user.id, typed, MAX_CHOICES, game)
    return [app_commands.Choice(name=_label(one, name_game=not game), value=str(one.match_id)) for one in found]


def _label(match: Listing, *, name_game: bool) -> str:
    label = (f"{match.game.capitalize()}: " if name_game else "") + join_players(match.game, match.names)
    return f"{clip(label, 75)} · {written_date(match.ended_at)}"


def written_date(moment: int) -> str:
    """For menus and suggestions, where Discord draws no timestamps."""
    return f"{datetime.fromtimestamp(moment, UTC):%d %b %H:%M} UTC".removeprefix("0")
