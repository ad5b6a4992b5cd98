"""Casting a spell outside the Arena, by whichever rules the character follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.core.stale import Seen
from bot.dice import roll
from bot.dice.randomness import Randomness
from bot.dice.result import Result
from bot.tabletop.characters.editor import CharacterEditor, Edit, require_playable
from bot.tabletop.rules.career import Calling
from bot.tabletop.rules.sheet import Character, Sheet
from bot.tabletop.sessions.seats import Actor
from bot.tabletop.systems.generic.counters import spend_slot
from bot.tabletop.systems.tirae import daily, divining, shamanism
from bot.tabletop.systems.tirae.shamanism import Attempt, Overreach, Risk
from bot.tabletop.systems.tirae.spells import DIVINATIONS, SHAMANISM, Scale, Spell
from bot.tabletop.systems.tirae.values import career_of

MAX_SPELL_NAME_LENGTH = 50
"""It must fit in a button's id."""


@dataclass(frozen=True)
class Wish:
    spell: str = ""
    level: int | None = None
    widened: Mapping[Scale, int] = field(default_factory=dict)


class Undecided(NamedTuple):
    """Nothing was cast: the member has yet to name the spell or, for a generic character, the slot."""

    character: Character
    wish: Wish


class Risky(NamedTuple):
    """Nothing was cast: the shaman has yet to accept the risk."""

    character: Character
    wish: Wish
    attempt: Attempt
    risk: Risk


class Cast(NamedTuple):
    character: Character
    attempt: Attempt
    overreach: Overreach | None = None
    effect: Result | None = None


class Unprepared(Refusal):
    def __init__(self, character: Character, reason: str) -> None:
        super().__init__(reason)
        self.character = character


class Casting:
    def __init__(self, editor: CharacterEditor, randomness: Randomness) -> None:
        self._editor = editor
        self._randomness = randomness

    async def cast(
        self, actor: Actor, wish: Wish, shown: Seen | None = None, *, at_a_risk: bool = False
    ) -> Cast | Risky | Undecided:
        wish = Wish(names.tidy(wish.spell), wish.level, wish.widened)
        if len(wish.spell) > MAX_SPELL_NAME_LENGTH:
            raise Refusal(f"Name the spell in up to {MAX_SPELL_NAME_LENGTH} characters, and tell the table the rest.")
        async with self._editor.open(actor, shown) as edit:
            if edit.sheet.species is None:
                return await _from_a_slot(edit, wish)
            require_playable(edit.character)
            _require_caster(edit.character)
            if not wish.spell:
                return Undecided(edit.character, wish)
            if career_of(edit.sheet).calling is Calling.SUMMONER:
                return await _divine(edit, wish)
            tried = _attempt(wish)
            if not at_a_risk and (risk := shamanism.risk_of(edit.sheet, tried)):
                return Risky(edit.character, wish, tried, risk)
            sheet, overreach = shamanism.cast(edit.sheet, tried, self._randomness.die)
            is_spoiled = overreach and overreach.is_spoiled
            effect = roll(tried.spell.dice, self._randomness.die)[0] if tried.spell.dice and not is_spoiled else None
            return await _record(edit, sheet, Cast(edit.character, tried, overreach, effect))

    async def prepare(self, actor: Actor, shown: Seen, divination: str) -> Character:
        async with self._editor.open(actor, shown) as edit:
            return await edit.save(divining.prepared(edit.sheet, divination))

    async def unprepare(self, actor: Actor, shown: Seen) -> Character:
        async with self._editor.open(actor, shown) as edit:
            return await edit.save(divining.unprepared(edit.sheet))


def _require_caster(character: Character) -> None:
    if not daily.caster_level(character.sheet):
        is_shaper = career_of(character.sheet).calling is Calling.WOODSHAPER
        reason = "a woodshaper, and casts from level 2" if is_shaper else "a warrior, and has no spells"
        raise Refusal(f"{character.name} is {reason}.")


async def _from_a_slot(edit: Edit, wish: Wish) -> Cast | Undecided:
    _require_unwidened(wish)
    if wish.level is None:
        return Undecided(edit.character, wish)
    sheet = spend_slot(edit.sheet, wish.level) if wish.level else edit.sheet
    return await _record(edit, sheet, Cast(edit.character, Attempt(Spell(wish.spell or "a spell", wish.level, ""), {})))


async def _divine(edit: Edit, wish: Wish) -> Cast:
    _require_unwidened(wish)
    tried = Attempt(DIVINATIONS[names.find(wish.spell, [*DIVINATIONS], str, missing="There is no divination")], {})
    _require_level(wish, tried)
    try:
        sheet = divining.divined(edit.sheet, tried.spell)
    except divining.NotPrepared as refusal:
        raise Unprepared(edit.character, str(refusal)) from None
    return await _record(edit, sheet, Cast(edit.character, tried))


def _attempt(wish: Wish) -> Attempt:
    try:
        spell = SHAMANISM[names.find(wish.spell, [*SHAMANISM], str, missing="There is no spell")]
    except Refusal as unknown:
        if not wish.level:
            raise Refusal(f"{unknown} To improvise it, add the level, 1 or more, that the DM names.") from None
        return shamanism.attempt(Spell(wish.spell, wish.level, ""), wish.widened)
    tried = shamanism.attempt(spell, wish.widened)
    _require_level(wish, tried)
    return tried


def _require_level(wish: Wish, tried: Attempt) -> None:
    if wish.level not in (None, tried.level):
        raise Refusal(f"Cast like that, {tried.spell.name} is of level {tried.level}. Leave the level out.")


def _require_unwidened(wish: Wish) -> None:
    if wish.widened:
        raise Refusal("Only a Tirae shaman can widen a spell. Leave out range, duration and targets.")


async def _record(edit: Edit, sheet: Sheet, cast: Cast) -> Cast:
    deed = f"casts {cast.attempt.spell.name} at level {cast.attempt.level}"
    if cast.effect:
        deed += f", rolling {cast.effect.total}"
    if cast.overreach:
        mishap = cast.overreach.mishap.removesuffix(".")
        deed += f", and overreaches. Mishap: {mishap}" if mishap else ", and overreaches safely"
    return cast._replace(character=await edit.save(sheet, "cast", deed))
