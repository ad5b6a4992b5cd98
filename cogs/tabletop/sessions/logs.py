"""Sending a session's log, one file at a time."""

import logging
from collections.abc import Callable

from bot.core.errors import Unavailable
from bot.tabletop.sessions.log.service import LogFile, LogPart, Recap, SessionLog
from cogs.core.cards import Card, replace, reply
from cogs.core.client import Interaction
from cogs.core.failures import UNDELIVERED, cause
from cogs.tabletop.actor import actor_of
from cogs.tabletop.sessions import recap_cards

log = logging.getLogger(__name__)


async def read_log(session_log: SessionLog, interaction: Interaction, part: LogPart) -> LogFile:
    return await session_log.log_file(actor_of(interaction), part, interaction.filesize_limit)


async def send_log(
    session_log: SessionLog, interaction: Interaction, part: LogPart, card_for: Callable[[LogFile], Card]
) -> None:
    """In private."""
    async with session_log.download(actor_of(interaction), part):
        await interaction.response.defer(ephemeral=True, thinking=True)
        await replace(interaction, card_for(await read_log(session_log, interaction, part)))


async def send_last_recap(session_log: SessionLog, interaction: Interaction, recap: Recap) -> None:
    """In public. The session has ended, so the recap goes out even if its file cannot."""
    try:
        file = await read_log(session_log, interaction, LogPart(recap.session.id, with_secrets=False))
        await reply(interaction, recap_cards.recap(recap, file))
    except (Unavailable, *UNDELIVERED) as error:
        log.warning("Could not send a session's log with its recap: %s", cause(error))
        await reply(interaction, recap_cards.recap(recap, None))
