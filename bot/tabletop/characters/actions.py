"""Casting and resting, by the rules of the character's game system."""

from dataclasses import replace
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.core.stale import Seen
from bot.dice.randomness import Randomness
from bot.tabletop.characters.editor import CharacterEditor
from bot.tabletop.rules.sheet import Character, Sheet
from bot.tabletop.sessions.seats import Actor, require_out_of_combat
from bot.tabletop.systems.protocol import Care, Cast, SpellRequest
from bot.tabletop.systems.registry import system_of

MAX_SPELL_NAME_LENGTH = 50
"""It must fit in a button's id."""


class CastOutcome(NamedTuple):
    character: Character
    request: SpellRequest
    cast: Cast | None
    """None if the member has more to choose first."""


class RestOutcome(NamedTuple):
    character: Character
    before: Sheet
    nights: int
    care: Care | None
    healing_dice: tuple[int, ...]


class CharacterActions:
    def __init__(self, editor: CharacterEditor, randomness: Randomness) -> None:
        self._editor = editor
        self._randomness = randomness

    async def cast(self, actor: Actor, request: SpellRequest, shown: Seen | None = None) -> CastOutcome:
        request = replace(request, spell=names.tidy(request.spell))
        if len(request.spell) > MAX_SPELL_NAME_LENGTH:
            raise Refusal(f"Name the spell in up to {MAX_SPELL_NAME_LENGTH} characters, and tell the table the rest.")
        async with self._editor.open(actor, shown) as edit:
            cast = system_of(edit.sheet).cast(edit.character, request, self._randomness.die)
            character = await edit.save(cast.sheet, "cast", cast.summary) if cast else edit.character
            return CastOutcome(character, request, cast)

    async def suggest_spells(self, actor: Actor, typed: str) -> list[str]:
        character = await self._editor.played_by(actor)
        if character is None:
            return []
        return system_of(character.sheet).suggest_spells(character.sheet, names.tidy(typed)[:MAX_SPELL_NAME_LENGTH])

    async def rest(self, actor: Actor, nights: int, care: Care | None) -> RestOutcome:
        async with self._editor.open(actor) as edit:
            sheet, healing_dice = system_of(edit.sheet).rest(edit.character, nights, care, self._randomness.die)
            await require_out_of_combat(edit.tx, actor, edit.character)
            length = "a night" if nights == 1 else f"{nights} nights"
            action = f"rests for {length}, and heals {edit.sheet.wounds - sheet.wounds}"
            return RestOutcome(await edit.save(sheet, "rest", action), edit.sheet, nights, care, healing_dice)
