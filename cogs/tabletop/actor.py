"""Who is acting at which table."""

from bot.tabletop.sessions.seats import Actor
from cogs.core.client import Interaction, server_of


def actor_of(interaction: Interaction) -> Actor:
    assert interaction.channel_id
    return Actor(server_of(interaction), interaction.channel_id, interaction.user.id)
