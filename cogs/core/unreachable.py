"""Channels and threads where the bot can post only through the tokens of members' interactions."""

import dataclasses
import logging

import discord

from bot.matches.service import Matches
from bot.servers.service import ServerSettings, Settings
from cogs.core.boards import BoardPresenter, Boards
from cogs.core.cards import Card, reply
from cogs.core.failures import UNDELIVERED, cause
from cogs.core.messages import AnyInteraction
from cogs.core.places import may_post

log = logging.getLogger(__name__)


async def catch_up(matches: Matches, settings: Settings, boards: Boards, interaction: AnyInteraction) -> None:
    """Once an interaction there has been answered, use its token for the boards that wait for one."""
    if interaction.response.type in (None, discord.InteractionResponseType.modal):
        return
    for ref in [ref for ref, channel_id in boards.refused.items() if channel_id == interaction.channel_id]:
        if boards.refused.pop(ref, None) and ref in matches.backlog:
            await matches.show(ref, BoardPresenter(boards, interaction, post_here=True))
    await _advise_once(settings, boards, interaction)


async def _advise_once(settings: Settings, boards: Boards, interaction: AnyInteraction) -> None:
    """Name the missing permission, once in a channel, and only if a message there is kept up to date."""
    server_id, channel_id = interaction.guild_id, interaction.channel_id
    assert server_id
    assert channel_id
    if channel_id in (await settings.of(server_id)).channels_advised:
        return
    if not boards.messages.has_token_of(interaction):
        return
    is_first = False

    def note(old: ServerSettings) -> ServerSettings:
        nonlocal is_first
        is_first = channel_id not in old.channels_advised  # Another interaction may have got here meanwhile.
        return dataclasses.replace(old, channels_advised=old.channels_advised | {channel_id})

    await settings.change(server_id, note)
    if is_first:
        try:
            await reply(interaction, _advice(interaction))
        except UNDELIVERED as error:
            log.warning("Could not name a missing permission: %s", cause(error))


def _advice(interaction: AnyInteraction) -> Card:
    allowed, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    if not allowed.view_channel:
        remedy = "A manager can give me **View Channel** here."
    elif not may_post(allowed, in_thread=in_thread):
        remedy = f"A manager can give me **Send Messages{' in Threads' if in_thread else ''}** here."
    else:
        remedy = "**Mention me** once in this private thread, which lets me in."
    return Card(
        "⚠️ I lack access here, so I can post only for 15 minutes after a command or button. "
        f"After a longer pause, old buttons linger and a timeout shows late. {remedy}"
    )
