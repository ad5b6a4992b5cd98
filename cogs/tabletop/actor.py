"""Who is acting at which table, and whose characters they mean."""

import discord

from bot.tabletop.characters.rules import Owner
from bot.tabletop.sessions.seats import Actor
from cogs.core.client import Interaction, server_of


def actor_of(interaction: Interaction) -> Actor:
    assert interaction.channel_id
    return Actor(server_of(interaction), interaction.channel_id, interaction.user.id)


def owner_of(interaction: Interaction, member: discord.abc.Snowflake | None = None) -> Owner:
    return Owner(server_of(interaction), (member or interaction.user).id)
