"""Every use case, wired to one store."""

from bot.hosting.clock import Clock
from bot.hosting.settings import Settings
from bot.store.database import Store


class Hosting:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.settings = Settings(store)
