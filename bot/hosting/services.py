"""Every use case, wired to one store."""

from typing import Any

from bot.hosting.archive import Archive
from bot.hosting.characters import Characters
from bot.hosting.clock import Clock
from bot.hosting.duel_kind import DuelKind
from bot.hosting.duels import Duels
from bot.hosting.fighters import Fighters
from bot.hosting.kinds import Kind
from bot.hosting.matches import Matches
from bot.hosting.nights import Nights
from bot.hosting.pig import PigKind
from bot.hosting.replays import Replays
from bot.hosting.rulebook import Rulebook
from bot.hosting.settings import Settings
from bot.hosting.shop import Shop
from bot.hosting.styles import Styles
from bot.hosting.timekeeper import Timekeeper
from bot.store.database import Store
from bot.workers import Workers


def game_kinds() -> dict[str, Kind[Any, Any, Any]]:
    return {kind.name: kind for kind in (DuelKind(), PigKind())}


class Hosting:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.workers = Workers()
        self.settings = Settings(store)
        self.rulebook = Rulebook(store)
        self.matches = Matches(store, clock, game_kinds())
        self.timekeeper = Timekeeper(store, clock, self.matches)
        self.archive = Archive(store, self.matches, self.workers)
        self.replays = Replays(store, self.archive, self.workers)
        self.fighters = Fighters(store, clock, self.rulebook)
        self.styles = Styles(store, self.workers)
        self.shop = Shop(store, clock, self.rulebook)
        self.duels = Duels(self.matches, clock, self.rulebook, self.settings)
        self.nights = Nights(store, clock, self.rulebook)
        self.characters = Characters(store, clock)
