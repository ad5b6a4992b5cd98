"""Every use case, wired to one store."""

from collections.abc import Callable
from typing import Any

from bot.dice.secure import Randomness
from bot.games.arena import ruleset
from bot.hosting.admission import Admission
from bot.hosting.adventurers.building import Building
from bot.hosting.adventurers.casting import Casting
from bot.hosting.adventurers.desk import Desk
from bot.hosting.adventurers.downtime import Downtime
from bot.hosting.adventurers.outfitter import Outfitter
from bot.hosting.archive import Archive
from bot.hosting.backgammon.kind import BackgammonKind
from bot.hosting.backgammon.tables import BackgammonTables
from bot.hosting.bets import Bets
from bot.hosting.characters import Characters
from bot.hosting.clock import Clock
from bot.hosting.craps.kind import CrapsKind
from bot.hosting.craps.tables import CrapsTables
from bot.hosting.discipline import Discipline
from bot.hosting.drill import DrillKind, Drills
from bot.hosting.duel_kind import DuelKind
from bot.hosting.duels import Duels
from bot.hosting.evening.awards import Awards
from bot.hosting.evening.calls import Calls
from bot.hosting.evening.chronicle import Chronicle
from bot.hosting.evening.combats import Combats
from bot.hosting.evening.monsters import Monsters
from bot.hosting.evening.parries import Parries
from bot.hosting.evening.rolls import Rolls
from bot.hosting.evening.sessions import Sessions
from bot.hosting.evening.table_keeping import TableKeeping
from bot.hosting.evening.tables import RandomTables
from bot.hosting.fighters import Fighters
from bot.hosting.guilds import Guilds
from bot.hosting.kinds import Kind
from bot.hosting.long_texts import LongTexts
from bot.hosting.macros import Macros
from bot.hosting.matches import Matches
from bot.hosting.occasions.courier import Courier
from bot.hosting.occasions.night_host import NightHost
from bot.hosting.occasions.night_runner import NightRunner
from bot.hosting.occasions.nights import Nights
from bot.hosting.occasions.rings import Rings
from bot.hosting.occasions.schedule import Schedules
from bot.hosting.occasions.steward import Steward
from bot.hosting.occasions.tournament_runner import TournamentRunner
from bot.hosting.occasions.tournaments import Tournaments
from bot.hosting.odds import Odds
from bot.hosting.pig.kind import PigKind
from bot.hosting.pig.ratings import Leaderboard
from bot.hosting.pig.reviews import Reviews
from bot.hosting.pig.strategies import Strategies
from bot.hosting.pig.tables import Tables
from bot.hosting.privacy.deletion import Deletion
from bot.hosting.privacy.export import Exports
from bot.hosting.privacy.requests import DeletionRequests
from bot.hosting.privacy.retention import Retention
from bot.hosting.rank_roles import RankRoles
from bot.hosting.replays import Replays
from bot.hosting.roleplay import Roleplay
from bot.hosting.rulebook import Rulebook
from bot.hosting.settings import Settings
from bot.hosting.shard_lease import ShardLease
from bot.hosting.sheets import Sheets
from bot.hosting.shop import Shop
from bot.hosting.standings import Standings
from bot.hosting.styles import Styles
from bot.hosting.timekeeper import Timekeeper
from bot.hosting.wheel import WheelKind, Wheels
from bot.store.database import Store
from bot.workers import Workers


def game_kinds(strategies: Strategies, workers: Workers) -> dict[str, Kind[Any, Any, Any]]:
    kinds = DuelKind(), PigKind(strategies), CrapsKind(), BackgammonKind(workers), DrillKind(), WheelKind()
    return {kind.name: kind for kind in kinds}


class Hosting:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        randomness: Randomness | None = None,
        standard_source: Callable[[], str] = ruleset.standard_source,
    ) -> None:
        self.randomness = randomness = randomness or Randomness()
        self.lease = ShardLease(store, clock)
        self.workers = Workers()
        self.odds = Odds(self.workers)
        self.settings = Settings(store)
        self.rulebook = Rulebook(store, self.workers, standard_source)
        strategies = Strategies(self.workers)
        kinds = game_kinds(strategies, self.workers)
        self.matches = Matches(store, clock, randomness, kinds)
        records = self.matches.records
        self.timekeeper = Timekeeper(store, clock, self.matches)
        self.archive = Archive(store, records, self.workers)
        self.replays = Replays(store, self.archive, self.workers)
        self.pig_tables = Tables(self.matches, self.archive)
        self.pig_reviews = Reviews(self.archive, strategies, self.workers)
        self.pig_leaderboard = Leaderboard(store, clock)
        self.backgammon = BackgammonTables(store, self.matches, self.archive)
        self.craps_tables = CrapsTables(self.matches)
        self.drills = Drills(store, clock, randomness, self.matches)
        self.wheels = Wheels(store, self.matches)
        self.fighters = Fighters(store, clock, self.rulebook)
        self.styles = Styles(store, self.workers)
        self.shop = Shop(store, clock, self.rulebook)
        admission = Admission(clock, self.settings)
        self.duels = Duels(self.matches, clock, randomness, self.rulebook, admission)
        self.bets = Bets(store, clock, self.matches)
        self.guilds = Guilds(store, clock, self.rulebook)
        self.standings = Standings(store, clock, self.rulebook)
        self.roleplay = Roleplay(store, clock, self.rulebook, records)
        self.discipline = Discipline(store, clock, self.rulebook, records)
        self.rank_roles = RankRoles(store, self.rulebook, self.settings)
        rings = Rings(records, self.rulebook, admission)
        self.schedules = Schedules(store, clock, self.settings)
        self.nights = Nights(store, clock, self.rulebook, self.settings, admission, rings)
        self.night_host = NightHost(store, clock)
        self.tournaments = Tournaments(store, clock, self.rulebook, rings, self.workers)
        tournament_runner = TournamentRunner(clock, self.rulebook, self.settings, admission, rings)
        runners = tournament_runner, NightRunner(clock, self.rulebook, self.settings, admission, rings)
        courier = Courier(store, clock, self.settings, self.matches, self.nights, self.tournaments, self.rank_roles)
        self.steward = Steward(store, clock, runners, courier)
        self.characters = Characters(store, clock, randomness)
        self.combats = Combats(store, clock, randomness)
        self.monsters = Monsters(store, self.workers)
        self.parries = Parries(store, clock, randomness)
        self.tables = RandomTables(store, clock, randomness, self.workers)
        self.table_keeping = TableKeeping(store, clock, self.workers)
        self.sessions = Sessions(store, clock)
        self.rolls = Rolls(store, clock, randomness)
        self.calls = Calls(store, clock, randomness)
        self.awards = Awards(store, clock, randomness)
        self.chronicle = Chronicle(store, clock)
        self.desk = Desk(store, clock)
        self.building = Building(store, self.desk, randomness)
        self.outfitter = Outfitter(self.desk)
        self.downtime = Downtime(self.desk, randomness)
        self.casting = Casting(self.desk, randomness)
        self.macros = Macros(store)
        self.long_texts = LongTexts(store, clock)
        self.sheets = Sheets(store, clock, self.long_texts, self.workers)
        self.exports = Exports(store, clock, kinds)
        self.deletion = Deletion(store, clock, kinds, records, self.rulebook, tournament_runner, self.combats)
        self.deletion_requests = DeletionRequests(store, clock, self.deletion, self.settings, self.rulebook)
        self.retention = Retention(store, clock)

    async def close(self) -> None:
        """Ends every worker process."""
        await self.workers.close()
