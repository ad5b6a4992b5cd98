"""/verify, and the buttons that verify and export a finished match of any game."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.matches.archive.export import join_players, require_size
from bot.matches.archive.service import Archive
from bot.matches.archive.verification import Verdict, parse_seal
from bot.matches.presenter import MatchRef
from cogs.core.cards import Card, Colour, replace
from cogs.core.client import Interaction, server_of
from cogs.core.controls import Suggestions
from cogs.core.feature import Feature, route
from cogs.core.text import bold, clip, counted, paragraphs, plain
from cogs.core.uploads import download
from cogs.matches.archive import EXPORT, VERIFY, require_viewable, suggest_matches
from cogs.matches.play import grouped, match_of

_AS_RECORDED = "The file is the same as this server's record."
_NO_RECORD = "This server has no record to compare, so where a ruleset sets a die's size, I take the file's word."


@dataclass
class Verify(Feature):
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
    async def verify_clicked(self, interaction: Interaction, match_id: str) -> None:
        await self._verify_stored(interaction, match_of(interaction, match_id), None)

    @route(EXPORT)
    async def export(self, interaction: Interaction, match_id: str) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        verdict, file = await self.archive.report(match_of(interaction, match_id))
        text = f"{_players(verdict.game, verdict.players)}: every event and die. `/verify` checks it, in any server."
        await replace(interaction, Card(text, file=file))

    async def _verify_stored(self, interaction: Interaction, ref: MatchRef, first_seal: str | None) -> None:
        await require_viewable(self.archive, interaction, ref)
        await interaction.response.defer(ephemeral=True, thinking=True)
        verdict, file = await self.archive.report(ref, first_seal)
        await replace(interaction, _report(verdict, first_seal, file=file))

    async def _verify_file(self, interaction: Interaction, file: discord.Attachment, first_seal: str | None) -> None:
        require_size(file.size)
        data = await download(self.workers, interaction, file)
        verdict, is_ours = await self.archive.verify_upload(server_of(interaction), data, first_seal)
        await replace(interaction, _report(verdict, first_seal, _AS_RECORDED if is_ours else _NO_RECORD))


def _report(verdict: Verdict, first_seal: str | None, source: str = "", file: tuple[str, bytes] | None = None) -> Card:
    heading = f"{plain(verdict.game.capitalize())}: {_players(verdict.game, verdict.players)}"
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


def _players(game: str, players: list[str]) -> str:
    return clip(join_players(game, map(bold, players)), 1000)
