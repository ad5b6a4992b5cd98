"""Where the bot has permission to post without an interaction."""

from typing import Any

import discord

from cogs.core.places import Audience, audience_of


def may_post(allowed: discord.Permissions, *, in_thread: bool = False) -> bool:
    return allowed.view_channel and (allowed.send_messages_in_threads if in_thread else allowed.send_messages)


def is_outside_thread(interaction: discord.Interaction[Any]) -> bool:
    """Whether this is a private thread that the bot is not in. Discord tells it only of threads that it can view."""
    thread = interaction.channel
    return isinstance(thread, discord.Thread) and thread.is_private() and thread.guild.get_thread(thread.id) is None


def may_post_here(interaction: discord.Interaction[Any]) -> bool:
    """Without the interaction's token, which needs no permission."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    return may_post(interaction.app_permissions, in_thread=in_thread) and not is_outside_thread(interaction)


def first_open_channel(server: discord.Guild, within: Audience | None = None) -> discord.TextChannel | None:
    """For a message that belongs to no channel in particular. With `within`, nobody outside it can view the channel."""
    for channel in filter(None, [server.system_channel, *server.text_channels]):
        if may_post(channel.permissions_for(server.me)) and (within is None or within.includes(audience_of(channel))):
            return channel
    return None
