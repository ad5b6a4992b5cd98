"""The DM's buttons and menus: options, resuming, ending and the full log."""

from contextlib import suppress
from dataclasses import dataclass

from bot.core.errors import Refusal
from bot.servers.settings.service import Area
from bot.tabletop.combat.service import Combats
from bot.tabletop.rules.options import SETTINGS
from bot.tabletop.sessions.log.service import LogPart, SessionLog
from bot.tabletop.sessions.service import Sessions
from cogs.core.cards import Card, replace, reply
from cogs.core.client import Interaction
from cogs.core.controls import picked
from cogs.core.feature import Feature, route
from cogs.tabletop.actor import actor_of
from cogs.tabletop.combat.posting import retire
from cogs.tabletop.sessions import option_cards, party_cards, recap_cards
from cogs.tabletop.sessions.logs import read_log, send_last_recap, send_log


@dataclass
class RunningControls(Feature):
    combats: Combats
    session_log: SessionLog
    sessions: Sessions

    area = Area.SESSIONS

    @route(party_cards.OPTIONS)
    async def show_options(self, interaction: Interaction, session_id: str) -> None:
        session, _ = await self.sessions.show(actor_of(interaction), int(session_id))
        await reply(interaction, option_cards.options(session, interaction.user.id), private=True)

    @route(option_cards.SET)
    async def set_option(self, interaction: Interaction, session_id: str, _menu: str) -> None:
        [setting] = (setting for setting in SETTINGS if setting.key == picked(interaction))
        session = await self.sessions.set_option(actor_of(interaction), int(session_id), setting)
        await replace(interaction, option_cards.options(session, interaction.user.id))

    @route(party_cards.RESUME)
    async def resume(self, interaction: Interaction, session_id: str) -> None:
        resumed = await self.sessions.resume(actor_of(interaction), int(session_id))
        await reply(interaction, party_cards.resumed(resumed))

    @route(recap_cards.END)
    async def end(self, interaction: Interaction, session_id: str) -> None:
        manages = interaction.permissions.manage_guild
        tracker_id = None
        with suppress(Refusal):
            tracker_id = (await self.combats.look(actor_of(interaction))).message_id
        recap = await self.sessions.end(actor_of(interaction), int(session_id), manages_server=manages)
        await replace(interaction, Card("The session is over."))
        await send_last_recap(self.session_log, interaction, recap)
        await retire(interaction, tracker_id, None)
        if recap.session.dm_id == interaction.user.id:
            log = await read_log(self.session_log, interaction, LogPart(recap.session.id, with_secrets=True))
            await replace(interaction, recap_cards.log_file(log))

    @route(recap_cards.FULL_LOG)
    async def full_log(self, interaction: Interaction, session_id: str) -> None:
        await send_log(self.session_log, interaction, LogPart(int(session_id), with_secrets=True), recap_cards.log_file)

    @route(recap_cards.LOG_PART)
    async def log_part(self, interaction: Interaction, session_id: str, secrets: str, number: str, after: str) -> None:
        part = LogPart(int(session_id), secrets == "1", int(number), int(after))
        await send_log(self.session_log, interaction, part, recap_cards.log_file)
