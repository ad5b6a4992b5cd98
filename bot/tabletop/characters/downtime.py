"""Between adventures: levels, study and rest."""

from dataclasses import replace
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.dice.randomness import Randomness
from bot.tabletop.characters.editor import CharacterEditor, require_playable
from bot.tabletop.rules.sheet import MAX_XP_OR_GOLD, Character, Sheet
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.seats import Actor, require_out_of_combat
from bot.tabletop.systems.generic import counters
from bot.tabletop.systems.registry import can_level_up
from bot.tabletop.systems.tirae import divining, experience, resting, values
from bot.tabletop.systems.tirae.resting import Care
from bot.tabletop.systems.tirae.spells import DIVINATIONS, Spell


class Advance(NamedTuple):
    character: Character
    before: Sheet


class Rest(NamedTuple):
    character: Character
    before: Sheet
    nights: int
    care: Care | None
    healing_dice: list[int]


class Downtime:
    def __init__(self, editor: CharacterEditor, randomness: Randomness) -> None:
        self._editor = editor
        self._randomness = randomness

    async def level(self, actor: Actor, xp: int = 0) -> Advance:
        """One level at a time. `xp` is added first, and is kept even if it earns none."""
        async with self._editor.open(actor) as edit:
            if edit.sheet.species is None:
                raise Refusal(f"{edit.character.name} is generic. Set the level and hit points with /character edit.")
            require_playable(edit.character)
            if xp and await session_repo.in_channel(edit.tx, actor.server_id, actor.channel_id):
                raise Refusal("In a session, the DM awards experience. Leave xp out.")
            sheet = replace(edit.sheet, xp=min(max(edit.sheet.xp + xp, 0), MAX_XP_OR_GOLD))
            if xp and not can_level_up(sheet):
                return Advance(await edit.save(sheet), edit.sheet)
            sheet = experience.levelled(sheet, self._randomness.die)
            deed = f"reaches level {values.career_of(sheet).level}, with {values.max_hp(sheet)} hp"
            return Advance(await edit.save(sheet, "level", deed), edit.sheet)

    async def learn(self, actor: Actor, typed: str, *, gift: bool) -> tuple[Character, Spell]:
        async with self._editor.open(actor) as edit:
            if edit.sheet.species is None:
                raise Refusal(f"{edit.character.name} is generic. Only a Tirae summoner learns divinations.")
            require_playable(edit.character)
            spell = DIVINATIONS[names.find(typed, [*DIVINATIONS], str, missing="There is no divination")]
            deed = f"is given {spell.name}, with a backdoor" if gift else f"begins to study {spell.name}"
            return await edit.save(divining.learning(edit.sheet, spell, gift=gift), deed=deed), spell

    async def rest(self, actor: Actor, nights: int, care: Care | None) -> Rest:
        async with self._editor.open(actor) as edit:
            require_playable(edit.character)
            await require_out_of_combat(edit.tx, actor, edit.character)
            if edit.sheet.species:
                sheet, faces = resting.rested(edit.sheet, nights, care, self._randomness.die)
            else:
                sheet, faces, care = counters.rested(edit.sheet), [], None
            healed = edit.sheet.wounds - sheet.wounds
            deed = f"rests for {'a night' if nights == 1 else f'{nights} nights'}, and heals {healed}"
            return Rest(await edit.save(sheet, "rest", deed), edit.sheet, nights, care, faces)
