"""Files that members attach to a command."""

from typing import Any

import discord

from bot.refusal import Refusal
from cogs.core.failures import UNDELIVERED


async def download(interaction: discord.Interaction[Any], file: discord.Attachment) -> bytes:
    """It may take longer than Discord waits, so the answer is deferred, in private. Check the size first."""
    await interaction.response.defer(ephemeral=True)
    try:
        return await file.read()
    except UNDELIVERED:
        raise Refusal("Discord would not give me that file. Attach it again.") from None
