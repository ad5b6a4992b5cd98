"""/host: arena nights and the roleplay purse."""

import discord
from discord import app_commands

from bot.hosting.host_log import Host
from bot.hosting.settings import Area
from cogs.core.boards import place_of
from cogs.core.cards import Card, Colour, reply
from cogs.core.client import Client, Interaction, server_of
from cogs.core.feature import Feature
from cogs.core.text import plain


class HostCommands(Feature):
    area = Area.ARENA
    group = app_commands.Group(
        name="host", description="Host the Arena", default_permissions=discord.Permissions(manage_events=True)
    )

    @group.command(name="open", description="Open an arena night")
    @app_commands.describe(hours="How long it lasts, unless you close it sooner; 3 by default")
    async def open_night(self, interaction: Interaction, hours: app_commands.Range[int, 1, 12] = 3) -> None:
        server_id = server_of(interaction)
        await self.hosting.night_host.open(Host(server_id, interaction.user.id), place_of(interaction), hours)
        night = await self.hosting.nights.view(server_id)
        text = f"Open until <t:{night.ends_at}:t>. Find an opponent with `/arena challenge`."
        if (await self.hosting.settings.of(server_id)).rest:
            text += "\nA fighter who goes down rests for the night."
        await reply(interaction, Card(text, "The arena night has begun", Colour.CALL))

    @group.command(name="close", description="End the arena night")
    async def close_night(self, interaction: Interaction) -> None:
        await self.hosting.night_host.close(Host(server_of(interaction), interaction.user.id))
        await reply(interaction, Card("Fights under way play on.", "The arena night is over", Colour.PAST))

    @group.command(description="Give the roleplay purse for a member's last ranked fight")
    @app_commands.describe(member="Who played the part well", gold="The least allowed by default")
    async def award(self, interaction: Interaction, member: discord.User, gold: int | None = None) -> None:
        act = await self.hosting.roleplay.award(Host(server_of(interaction), interaction.user.id), member.id, gold)
        await reply(interaction, Card(f"🎭 A host {plain(act.what)}."))


async def setup(client: Client) -> None:
    await client.add_cog(HostCommands(client))
