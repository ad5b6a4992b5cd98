"""/settings: what a server's managers can choose."""

from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands

from bot.hosting.settings import Area, ServerSettings
from cogs.core.cards import Card, reply
from cogs.core.client import Client, Interaction, server_of
from cogs.core.feature import Feature


class SettingsCog(Feature):
    group = app_commands.Group(
        name="settings",
        description="Set up Critfizzle for this server",
        default_permissions=discord.Permissions(manage_guild=True),
    )

    @group.command(description="Show this server's settings")
    async def show(self, interaction: Interaction) -> None:
        await reply(interaction, _card(await self.hosting.settings.of(server_of(interaction))), private=True)

    @group.command(name="area", description="Switch a part of the bot on or off")
    @app_commands.describe(name="The part", enabled="Games that are under way play on either way")
    @app_commands.choices(name=[app_commands.Choice(name=area.title(), value=area.value) for area in Area])
    async def switch(self, interaction: Interaction, name: str, enabled: bool) -> None:
        def edit(old: ServerSettings) -> ServerSettings:
            return replace(old, areas_off=old.areas_off - {Area(name)} if enabled else old.areas_off | {Area(name)})

        await reply(interaction, _card(await self.hosting.settings.change(server_of(interaction), edit)), private=True)

    @group.command(description="Set the pace of fights, and the rules of arena nights")
    @app_commands.describe(
        pace="The time for a round, unless a challenge says otherwise",
        rest="Whether a fighter who is knocked out sits out the rest of an arena night",
        ranked="When fights count for gold and rank",
    )
    async def arena(
        self,
        interaction: Interaction,
        pace: Literal["Normal", "Roleplay"] | None = None,
        rest: bool | None = None,
        ranked: Literal["Any time", "Only on arena nights"] | None = None,
    ) -> None:
        def edit(old: ServerSettings) -> ServerSettings:
            return replace(
                old,
                roleplay_pace=old.roleplay_pace if pace is None else pace == "Roleplay",
                rest=old.rest if rest is None else rest,
                ranked_only_on_nights=old.ranked_only_on_nights if ranked is None else ranked != "Any time",
            )

        await reply(interaction, _card(await self.hosting.settings.change(server_of(interaction), edit)), private=True)


def _card(settings: ServerSettings) -> Card:
    lines = [
        "**Areas** · `/settings area`",
        *(f"{area.title()}: **{'off' if area in settings.areas_off else 'on'}**" for area in Area),
        "",
        "**Arena** · `/settings arena`",
        f"Pace: **{'roleplay' if settings.roleplay_pace else 'normal'}**",
        f"Ranked fights: **{'only on arena nights' if settings.ranked_only_on_nights else 'any time'}**",
        f"Rest after a knockout: **{'on arena nights' if settings.rest else 'off'}**",
    ]
    return Card("\n".join(lines), title="Settings")


async def setup(client: Client) -> None:
    await client.add_cog(SettingsCog(client))
