"""Stores text that is too long for a button's custom id, for a limited time."""

import hashlib

from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.store import Store
from bot.servers.payloads import repo

MAX_PER_USER = 100
DAYS_KEPT = 90


class ButtonPayloads:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def save(self, user_id: int, text: str) -> str:
        """Returns the digest to load it by. Saving the same text again only renews its expiry."""
        digest, now = hashlib.blake2b(text.encode(), digest_size=16).hexdigest(), self._clock()
        async with self._store.transaction(user_id) as tx:
            await repo.keep_newest(tx, user_id, MAX_PER_USER - 1, besides=digest)
            await repo.put(tx, user_id, digest, text, now)
        return digest

    async def load(self, digest: str) -> str:
        text = await repo.get(self._store.reader, digest)
        if text is None:
            raise Refusal("That button is so old that I no longer know what it was for. Type the command again.")
        return text
