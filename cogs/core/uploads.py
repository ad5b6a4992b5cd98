"""Files that members attach to a command."""

import asyncio
from contextlib import ExitStack

import discord

from bot.refusal import Refusal
from cogs.core.client import Interaction
from cogs.core.failures import UNDELIVERED


async def download(interaction: Interaction, file: discord.Attachment) -> bytes:
    """It may take longer than Discord waits, so the answer is deferred, in private. Check the size first.

    The member's place in the workers' queue is taken before the download, and kept for as long as the command runs,
    since that is how long the bytes are in memory.
    """
    command, place = asyncio.current_task(), ExitStack()
    assert command
    place.enter_context(interaction.client.hosting.workers.reserve(file.size))
    command.add_done_callback(lambda _: place.close())
    await interaction.response.defer(ephemeral=True)
    try:
        return await file.read()
    except UNDELIVERED:
        raise Refusal("Discord would not give me that file. Attach it again.") from None
