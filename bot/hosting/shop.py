"""Buying, selling and packing a fighter's gear."""

from bot.hosting.clock import Clock
from bot.hosting.rulebook import Rulebook
from bot.store.database import Store


class Shop:
    def __init__(self, store: Store, clock: Clock, rulebook: Rulebook) -> None:
        self._store = store
        self._clock = clock
        self._rulebook = rulebook
