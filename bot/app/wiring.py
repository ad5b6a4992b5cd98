"""Builds each cog, and hands it the services that its constructor names."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from bot.app.games import Registration
from bot.services import Services
from cogs.arena.duels.bets import BetControls
from cogs.arena.duels.commands import ArenaCommands
from cogs.arena.duels.controls import DuelControls
from cogs.arena.duels.joining import JoinControls
from cogs.arena.duels.replays import ReplayControls
from cogs.arena.fighters.commands import FighterCommands
from cogs.arena.guilds import GuildCommands
from cogs.arena.moderation.commands import HostCommands
from cogs.arena.nights.commands import NightControls
from cogs.arena.shop.commands import ShopCommands
from cogs.arena.standings import StandingsCog
from cogs.arena.tournaments.commands import TournamentCommands
from cogs.arena.venues.publisher import VenueJob
from cogs.core.client import Client
from cogs.core.feature import Feature
from cogs.core.help import GameTopics
from cogs.core.live_cards import LiveCards
from cogs.matches.archive import Verify
from cogs.matches.timers import MatchTimerJob
from cogs.privacy import Privacy
from cogs.rolls.commands import DiceCog
from cogs.rolls.macros import MacrosCog
from cogs.scheduler.loop import SchedulerLoop
from cogs.servers.settings import SettingsCog
from cogs.servers.welcome import Welcome
from cogs.tabletop.calculators.commands import Calculators
from cogs.tabletop.characters.casting import CastCommand
from cogs.tabletop.characters.commands import CharactersCog
from cogs.tabletop.characters.tirae.commands import TiraeCommands
from cogs.tabletop.checks.commands import CheckCog
from cogs.tabletop.combat.commands import CombatCommands
from cogs.tabletop.combat.controls import TrackerControls
from cogs.tabletop.combat.monsters import MonsterControls
from cogs.tabletop.combat.parry import ParryCommand
from cogs.tabletop.sessions.commands import SessionCog
from cogs.tabletop.sessions.seating import SeatingControls
from cogs.tabletop.tables.commands import TablesCog

_COGS_BEFORE_GAMES: tuple[type[Feature], ...] = (
    SchedulerLoop,
    MatchTimerJob,
    LiveCards,
    DiceCog,
    MacrosCog,
    FighterCommands,
    ShopCommands,
    ArenaCommands,
    BetControls,
    ReplayControls,
    JoinControls,
    NightControls,
    DuelControls,
    StandingsCog,
    HostCommands,
    GuildCommands,
    TournamentCommands,
    VenueJob,
)
_COGS_AFTER_GAMES: tuple[type[Feature], ...] = (
    Verify,
    CharactersCog,
    TiraeCommands,
    CastCommand,
    CombatCommands,
    TrackerControls,
    MonsterControls,
    ParryCommand,
    TablesCog,
    SessionCog,
    SeatingControls,
    CheckCog,
    Calculators,
    Welcome,
    SettingsCog,
    Privacy,
)


def cog_classes(games: Sequence[Registration]) -> list[type[Feature]]:
    """In the order in which /help and docs/commands.md list their commands."""
    return [*_COGS_BEFORE_GAMES, *(cog for game in games for cog in game.cogs), *_COGS_AFTER_GAMES]


async def add_cogs(client: Client, services: Services, games: Sequence[Registration]) -> None:
    """A cog's fields are filled by type: with the client, a service, or another dataclass, which is built once."""
    built: dict[type, Any] = {type(service): service for service in vars(services).values()}
    built[Client] = client
    built[GameTopics] = GameTopics({game.match_type.name: game.help for game in games if game.help})

    def provide(wanted: Any) -> Any:
        if wanted not in built:
            if not (isinstance(wanted, type) and is_dataclass(wanted)):
                raise TypeError(f"A cog asks for {wanted}, which is not one of the services")
            built[wanted] = wanted(**{field.name: provide(field.type) for field in fields(wanted) if field.init})
        return built[wanted]

    client.boards.renderers.update({game.match_type.name: game.renderer for game in games})
    for cog in cog_classes(games):
        await client.add_cog(provide(cog))
