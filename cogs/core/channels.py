"""Where the bot may speak unasked."""

import discord


def may_post(allowed: discord.Permissions, *, in_thread: bool = False) -> bool:
    return allowed.view_channel and (allowed.send_messages_in_threads if in_thread else allowed.send_messages)


def first_open_channel(server: discord.Guild) -> discord.TextChannel | None:
    """For a message that belongs to no channel in particular."""
    channels = filter(None, [server.system_channel, *server.text_channels])
    return next((channel for channel in channels if may_post(channel.permissions_for(server.me))), None)
