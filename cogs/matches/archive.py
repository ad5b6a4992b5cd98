"""/verify, and the buttons, autocomplete and access check for finished matches of any game."""

from datetime import UTC, datetime

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.matches.archive.export import require_size
from bot.matches.archive.service import Archive
from bot.matches.archive.verification import Verdict, parse_seal
from bot.matches.presenter import Listing, MatchRef
from cogs.core.cards import Card, Colour, defer, replace
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import MAX_CHOICES, Suggestions
from cogs.core.messages import place_of
from cogs.core.text import bold, clip, counted, paragraphs, plain
from cogs.core.uploads import download
from cogs.matches.play import EXPORT, VERIFY, grouped

_AS_RECORDED = "The file is the same as this server's record."
_NO_RECORD = "This server has no record to compare, so where a ruleset sets a die's size, I take the file's word."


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

    def label(match: Listing) -> str:
        prefix = "" if game else f"{match.game.capitalize()}: "
        return f"{clip(prefix + archive.players_of(match), 75)} · {written_date(match.ended_at)}"

    return [app_commands.Choice(name=label(match), value=str(match.match_id)) for match in found]


def written_date(moment: int) -> str:
    """A date as text, for menus and suggestions, where Discord draws no timestamps."""
    return f"{datetime.fromtimestamp(moment, UTC):%d %b %H:%M} UTC".removeprefix("0")


class VerifyCog(Feature):
    archive: Archive
    workers: Workers

    async def suggest_matches(self, interaction: Interaction, typed: str) -> Suggestions:
        return await suggest_matches(self.archive, interaction, typed)

    @app_commands.command(name="verify", description="Recompute every die of a finished match from its seed")
    @app_commands.describe(
        match="Type a player's name for their matches; your last by default",
        file="An exported match, from any server",
        seal="The dice seal from the match's first board, to compare",
    )
    @app_commands.autocomplete(match=suggest_matches)
    async def verify_dice(
        self,
        interaction: Interaction,
        match: str | None = None,
        file: discord.Attachment | None = None,
        seal: str | None = None,
    ) -> None:
        if match and file:
            raise Refusal("Give either a match or a file, not both.")
        first_seal = parse_seal(seal) if seal else None
        if file:
            await self._verify_file(interaction, file, first_seal)
        else:
            ref = await self.archive.find(server_of(interaction), interaction.user.id, match)
            await self._verify_stored(interaction, ref, first_seal)

    @route(VERIFY)
    async def verify_clicked(self, interaction: Interaction, ref: MatchRef) -> None:
        await self._verify_stored(interaction, ref, None)

    @route(EXPORT)
    async def export(self, interaction: Interaction, ref: MatchRef) -> None:
        await defer(interaction, thinking=True)
        verdict, file = await self.archive.report(ref)
        text = f"{_players(verdict)}: every event and die. `/verify` checks it, in any server."
        await replace(interaction, Card(text, file=file))

    async def _verify_stored(self, interaction: Interaction, ref: MatchRef, first_seal: str | None) -> None:
        await require_viewable(self.archive, interaction, ref)
        await defer(interaction, thinking=True)
        verdict, file = await self.archive.report(ref, first_seal)
        await replace(interaction, _report(verdict, first_seal, file=file))

    async def _verify_file(self, interaction: Interaction, file: discord.Attachment, first_seal: str | None) -> None:
        require_size(file.size)
        data = await download(self.workers, interaction, file)
        verdict, is_ours = await self.archive.verify_upload(server_of(interaction), data, first_seal)
        await replace(interaction, _report(verdict, first_seal, _AS_RECORDED if is_ours else _NO_RECORD))


def _report(verdict: Verdict, first_seal: str | None, source: str = "", file: tuple[str, bytes] | None = None) -> Card:
    heading = f"{plain(verdict.game.capitalize())}: {_players(verdict)}"
    numbers = f"**Seed**\n-# {grouped(verdict.seed)}\n**Seal**\n-# {grouped(verdict.seal)}"
    if verdict.fault:
        cause = plain(verdict.fault[0].upper() + verdict.fault[1:])
        return Card(paragraphs(heading, f"**{cause}.**", numbers), "❌ The check failed", Colour.PLAY, file=file)
    dice = f"I recomputed **{counted(verdict.dice, 'die', 'dice')}** from the seed, and the events agree with them."
    findings = [dice if verdict.dice else "No dice were rolled.", "The seed matches the seal.", source]
    comparison = (
        "✅ It is the seal that you gave." if first_seal else "Compare the seal with the one on the first board."
    )
    text = paragraphs(heading, " ".join(filter(None, findings)), numbers, comparison)
    limit = "With the same seal, no die was changed after the start. That is all that this proves."
    return Card(text, "✅ The dice check out", Colour.GOOD, limit, file=file)


def _players(verdict: Verdict) -> str:
    return clip(verdict.player_separator.join(map(bold, verdict.players)), 1000)
