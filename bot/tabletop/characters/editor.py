"""Opening a member's character for one change."""

import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.core.stale import Seen, require_current
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store
from bot.tabletop.characters import repo
from bot.tabletop.characters.rules import Owner
from bot.tabletop.rules.sheet import Character, Sheet
from bot.tabletop.sessions.log import log_action
from bot.tabletop.sessions.seats import Actor, character_of

_DOCUMENT = TypeAdapter(Sheet)


def seen(character: Character) -> Seen:
    return Seen(character.id, _checksum(character))


def _checksum(character: Character) -> str:
    return f"{zlib.crc32(_DOCUMENT.dump_json(character.sheet)):x}"


@dataclass(frozen=True)
class Edit:
    tx: Transaction
    actor: Actor
    character: Character
    now: int

    @property
    def sheet(self) -> Sheet:
        return self.character.sheet

    async def save(self, sheet: Sheet, kind: str = "character", action: str = "") -> Character:
        """An `action`, such as "rests", goes into the session's log after the character's name."""
        await repo.save(self.tx, self.character.id, sheet)
        if action:
            await log_action(self.tx, self.actor, kind, f"{self.character.name} {action}.", self.now)
        return replace(self.character, sheet=sheet)


class CharacterEditor:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def played_by(self, actor: Actor) -> Character | None:
        return await character_of(self._store.reader, actor)

    async def with_id(self, owner: Owner, character_id: int) -> Character:
        return await _owned(self._store.reader, owner, character_id)

    @asynccontextmanager
    async def open(self, actor: Actor, shown: Seen | None = None) -> AsyncIterator[Edit]:
        """The character that a control showed or, for a command, the one that the member plays here."""
        async with self._store.transaction(actor.server_id) as tx:
            if shown:
                character = await _owned(tx, Owner(actor.server_id, actor.id), shown.id)
                notice = f"{character.name} has changed since that was shown, so nothing was done."
                require_current(shown.version, _checksum(character), notice)
            elif played := await character_of(tx, actor):
                character = played
            else:
                raise Refusal("You have no character in this server yet. Make one with /character roll.")
            yield Edit(tx, actor, character, self._clock())


async def _owned(db: Reader, owner: Owner, character_id: int) -> Character:
    for character in await repo.owned_by(db, owner):
        if character.id == character_id:
            return character
    raise Refusal("That character is not yours, or was rerolled or deleted. /character roll makes one.")
