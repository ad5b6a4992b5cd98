"""Turns the options of /cast into a summoner's divination or a shaman's spell."""

from dataclasses import dataclass

from bot.core import names
from bot.core.errors import Refusal
from bot.dice import roll
from bot.dice.result import Result
from bot.tabletop.rules.career import Calling
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.sheet import Character, Sheet
from bot.tabletop.systems.protocol import Cast, SpellRequest
from bot.tabletop.systems.tirae import magic
from bot.tabletop.systems.tirae.magic import Attempt, Overreach
from bot.tabletop.systems.tirae.spells import DIVINATIONS, SHAMANISM, Spell, spell_list
from bot.tabletop.systems.tirae.values import career_of, require_playable


@dataclass(frozen=True)
class TiraeCast(Cast):
    attempt: Attempt
    overreach: Overreach | None = None
    effect: Result | None = None

    @property
    def summary(self) -> str:
        text = super().summary
        if self.effect:
            text += f", rolling {self.effect.total}"
        if self.overreach:
            mishap = self.overreach.mishap.removesuffix(".")
            text += f", and overreaches. Mishap: {mishap}" if mishap else ", and overreaches safely"
        return text


class Unprepared(Refusal):
    def __init__(self, character: Character, reason: str) -> None:
        super().__init__(reason)
        self.character = character


def cast(character: Character, request: SpellRequest, rng: Rng) -> TiraeCast | None:
    """None until the member has named the spell and accepted any risk."""
    require_playable(character)
    _require_caster(character)
    if not request.spell:
        return None
    if career_of(character.sheet).calling is Calling.SUMMONER:
        return _divine(character, request)
    attempt = shaman_attempt(request)
    if magic.risk_of(character.sheet, attempt) and not request.accepts_risk:
        return None
    sheet, overreach = magic.cast_as_shaman(character.sheet, attempt, rng)
    is_spoiled = overreach and overreach.is_spoiled
    effect = roll(attempt.spell.dice, rng)[0] if attempt.spell.dice and not is_spoiled else None
    return TiraeCast(sheet, attempt.spell.name, attempt.level, attempt, overreach, effect)


def shaman_attempt(request: SpellRequest) -> Attempt:
    """A spell that is not on the list is improvised, at the level that the request gives."""
    try:
        spell = SHAMANISM[names.find(request.spell, [*SHAMANISM], str, missing="There is no spell")]
    except Refusal as unknown:
        if not request.level:
            raise Refusal(f"{unknown} To improvise it, add the level, 1 or more, that the DM names.") from None
        return magic.attempt(Spell(request.spell, request.level, ""), request.widened)
    attempt = magic.attempt(spell, request.widened)
    _require_level(request, attempt)
    return attempt


def find_divination(typed: str) -> Spell:
    return DIVINATIONS[names.find(typed, [*DIVINATIONS], str, missing="There is no divination")]


def suggest_spells(sheet: Sheet, typed: str) -> list[str]:
    """Known spells first, then those that a shaman could improvise, then whatever was typed."""
    career = career_of(sheet)
    offered = names.matching(typed, career.spells)
    if career.calling is not Calling.SUMMONER:
        offered += names.matching(typed, (name for name in spell_list(career.calling) if name not in career.spells))
        if typed and names.key(typed) not in map(names.key, offered):
            offered.append(typed)
    return offered


def _divine(character: Character, request: SpellRequest) -> TiraeCast:
    request.require_unwidened()
    attempt = Attempt(find_divination(request.spell), {})
    _require_level(request, attempt)
    try:
        sheet = magic.divined(character.sheet, attempt.spell)
    except magic.NotPrepared as refusal:
        raise Unprepared(character, str(refusal)) from None
    return TiraeCast(sheet, attempt.spell.name, attempt.level, attempt)


def _require_caster(character: Character) -> None:
    if not magic.caster_level(character.sheet):
        is_shaper = career_of(character.sheet).calling is Calling.WOODSHAPER
        reason = "a woodshaper, and casts from level 2" if is_shaper else "a warrior, and has no spells"
        raise Refusal(f"{character.name} is {reason}.")


def _require_level(request: SpellRequest, attempt: Attempt) -> None:
    if request.level not in (None, attempt.level):
        raise Refusal(f"Cast like that, {attempt.spell.name} is of level {attempt.level}. Leave the level out.")
