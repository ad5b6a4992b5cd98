"""A session's buttons and menus: options, resuming, ending, and sending the log."""

import logging
from collections.abc import Callable

from bot.core.errors import Unavailable
from bot.servers.settings.service import Area
from bot.tabletop.rules.options import SETTINGS
from bot.tabletop.sessions.log import LogFile, LogPart, Recap, SessionLog
from bot.tabletop.sessions.service import Sessions
from cogs.core.cards import Card, replace, reply
from cogs.core.client import Interaction
from cogs.core.controls import picked
from cogs.core.failures import UNDELIVERED, cause
from cogs.core.feature import Feature, route
from cogs.tabletop.actor import actor_of
from cogs.tabletop.combat.posting import Trackers
from cogs.tabletop.sessions import cards, recap_cards

log = logging.getLogger(__name__)


class SessionControls(Feature):
    session_log: SessionLog
    sessions: Sessions
    trackers: Trackers

    area = Area.SESSIONS

    @route(cards.OPTIONS)
    async def show_options(self, interaction: Interaction, session_id: str) -> None:
        session, _ = await self.sessions.show(actor_of(interaction), int(session_id))
        await reply(interaction, cards.options(session, interaction.user.id), private=True)

    @route(cards.SET_OPTION)
    async def set_option(self, interaction: Interaction, session_id: str, _menu: str) -> None:
        [setting] = (setting for setting in SETTINGS if setting.key == picked(interaction))
        session = await self.sessions.set_option(actor_of(interaction), int(session_id), setting)
        await replace(interaction, cards.options(session, interaction.user.id))

    @route(cards.RESUME)
    async def resume(self, interaction: Interaction, session_id: str) -> None:
        resumed = await self.sessions.resume(actor_of(interaction), int(session_id))
        await reply(interaction, cards.resumed(resumed))

    @route(recap_cards.END)
    async def end(self, interaction: Interaction, session_id: str) -> None:
        manages = interaction.permissions.manage_guild
        recap = await self.sessions.end(actor_of(interaction), int(session_id), manages_server=manages)
        await self.trackers.retire(interaction, recap.session.id, Card("The session is over."))
        await send_last_recap(self.session_log, interaction, recap)
        if recap.session.dm_id == interaction.user.id:
            file = await read_log(self.session_log, interaction, LogPart(recap.session.id, with_secrets=True))
            await replace(interaction, recap_cards.log_file(file))

    @route(recap_cards.FULL_LOG)
    async def full_log(self, interaction: Interaction, session_id: str) -> None:
        await send_log(self.session_log, interaction, LogPart(int(session_id), with_secrets=True), recap_cards.log_file)

    @route(recap_cards.LOG_PART)
    async def log_part(self, interaction: Interaction, session_id: str, secrets: str, number: str, after: str) -> None:
        part = LogPart(int(session_id), secrets == "1", int(number), int(after))
        await send_log(self.session_log, interaction, part, recap_cards.log_file)


async def read_log(session_log: SessionLog, interaction: Interaction, part: LogPart) -> LogFile:
    return await session_log.log_file(actor_of(interaction), part, interaction.filesize_limit)


async def send_log(
    session_log: SessionLog, interaction: Interaction, part: LogPart, card_for: Callable[[LogFile], Card]
) -> None:
    """Sends one file of the log, in private."""
    async with session_log.download(actor_of(interaction), part):
        await interaction.response.defer(ephemeral=True, thinking=True)
        await replace(interaction, card_for(await read_log(session_log, interaction, part)))


async def send_last_recap(session_log: SessionLog, interaction: Interaction, recap: Recap) -> None:
    """Posts the recap in public, even if its log file cannot be sent."""
    try:
        file = await read_log(session_log, interaction, LogPart(recap.session.id, with_secrets=False))
        await reply(interaction, recap_cards.recap(recap, file))
    except (Unavailable, *UNDELIVERED) as error:
        log.warning("Could not send a session's log with its recap: %s", cause(error))
        await reply(interaction, recap_cards.recap(recap, None))
