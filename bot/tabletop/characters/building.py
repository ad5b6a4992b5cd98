"""The steps from six rolled scores to a finished Tirae character."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core import names
from bot.core.stale import Seen
from bot.db.protocols import Reader
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.tabletop.characters.editor import CharacterEditor, Edit
from bot.tabletop.rules.career import OutfitRules
from bot.tabletop.rules.sheet import Character, Sheet
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.seats import Actor
from bot.tabletop.systems.tirae import choices, outfitting, values
from bot.tabletop.systems.tirae.outfitting import Lot, Purchase


class Outfitted(NamedTuple):
    character: Character
    purchases: list[Purchase]
    """Empty for the plain kit."""


class Building:
    def __init__(self, store: Store, editor: CharacterEditor, randomness: Randomness) -> None:
        self._store = store
        self._editor = editor
        self._randomness = randomness

    async def answer(self, actor: Actor, shown: Seen, picks: Sequence[str]) -> Character:
        async with self._editor.open(actor, shown) as edit:
            return await edit.save(choices.answered(edit.sheet, [names.validate(pick) for pick in picks]))

    async def start_over(self, actor: Actor, shown: Seen) -> Character:
        async with self._editor.open(actor, shown) as edit:
            return await edit.save(choices.started_over(edit.sheet))

    async def table_rules(self, actor: Actor) -> OutfitRules | None:
        """The DM's rules for equipment, if the channel has a session."""
        return await _table_rules(self._store.reader, actor)

    async def roll_equipment(self, actor: Actor, shown: Seen, wanted: OutfitRules) -> Character:
        """The player's own choice of rules counts only where no DM has a say."""
        async with self._editor.open(actor, shown) as edit:
            table = await _table_rules(edit.tx, actor)
            sheet = outfitting.rolled(edit.sheet, table or wanted, self._randomness.die, set_by_dm=bool(table))
            return await edit.save(sheet)

    async def take_plain_kit(self, actor: Actor, shown: Seen) -> Outfitted:
        async with self._editor.open(actor, shown) as edit:
            return Outfitted(await _set_out(edit, outfitting.with_plain_kit(edit.sheet, self._randomness.die)), [])

    async def take_lots(self, actor: Actor, shown: Seen, lots: Sequence[Lot]) -> Outfitted:
        async with self._editor.open(actor, shown) as edit:
            sheet, purchases = outfitting.with_lots(edit.sheet, lots, self._randomness.die)
            return Outfitted(await _set_out(edit, sheet), purchases)


async def _table_rules(db: Reader, actor: Actor) -> OutfitRules | None:
    session = await session_repo.in_channel(db, actor.server_id, actor.channel_id)
    return outfitting.rules_of(session.options) if session else None


async def _set_out(edit: Edit, sheet: Sheet) -> Character:
    calling = values.career_of(sheet).calling
    return await edit.save(sheet, deed=f"sets out as a {calling} with {values.max_hp(sheet)} hp")
