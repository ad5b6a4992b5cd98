"""Daily spells, a summoner's divinations, a shaman's widened and overreached spells, and /cast for both."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.dice import roll
from bot.dice.result import Result
from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.sheet import MAX_OVERREACHES, Calling, Career, Character, Sheet, Study
from bot.tabletop.systems.protocol import Cast, Scale, SpellRequest
from bot.tabletop.systems.tirae.spells import DIVINATIONS, SHAMANISM, STEPS, Spell
from bot.tabletop.systems.tirae.values import ability_modifier, career_of, level_in, require_playable
from bot.tabletop.tables.rules.built_in import mishap, spoils_spell


class Unprepared(Refusal):
    def __init__(self, character: Character, reason: str) -> None:
        super().__init__(reason)
        self.character = character


def caster_level(sheet: Sheet) -> int:
    return level_in(sheet, "divination") or level_in(sheet, "shamanism")


def fits_in_a_day(spell_levels: Sequence[int], caster: int) -> bool:
    """A caster has one spell a day for each level, and always more of a lower spell level than of a higher.

    At level 3, that allows three first-level spells, or two and one of the second level.
    """
    wanted = Counter(spell_levels)
    needed = total = 0
    for level in range(max(wanted, default=0), 0, -1):
        needed = max(wanted[level], needed + 1)
        total += needed
    return total <= caster


def highest_spell_level(caster: int) -> int:
    level = 0
    while fits_in_a_day([level + 1], caster):
        level += 1
    return level


def room_by_level(spell_levels: Sequence[int], caster: int) -> dict[int, int]:
    """By level, how many more would fit if nothing else were added."""
    return {
        level: sum(fits_in_a_day([*spell_levels, *[level] * more], caster) for more in range(1, caster + 1))
        for level in range(1, highest_spell_level(caster) + 1)
    }


def ready_divinations(career: Career) -> Counter[str]:
    return Counter(career.prepared) - Counter(career.today.divined)


def may_prepare(career: Career) -> bool:
    return not career.today.divined


def preparable(career: Career) -> list[Spell]:
    """The known divinations for which the day still has room."""
    levels = [DIVINATIONS[name].level for name in career.prepared]
    known = (DIVINATIONS[name] for name in career.spells)
    return [spell for spell in known if may_prepare(career) and fits_in_a_day([*levels, spell.level], career.level)]


def prepared(sheet: Sheet, name: str) -> Sheet:
    career = _career_before_casting(sheet)
    if name not in (spell.name for spell in preparable(career)):
        raise Refusal(f"You cannot prepare {name}: you do not know it, or the day has no room for it.")
    return replace(sheet, tirae=replace(career, prepared=(*career.prepared, name)))


def unprepared(sheet: Sheet) -> Sheet:
    return replace(sheet, tirae=replace(_career_before_casting(sheet), prepared=()))


def divined(character: Character, spell: Spell) -> Sheet:
    career = career_of(character.sheet)
    if spell.name not in career.spells:
        raise Refusal(f"You do not know {spell.name}, and a summoner cannot improvise. See /character learn.")
    if spell.name not in ready_divinations(career):
        state = "is used up" if spell.name in career.prepared else "is not prepared"
        advice = "" if may_prepare(career) else " Rest with /character rest."
        raise Unprepared(character, f"{spell.name} {state}.{advice}")
    today = replace(career.today, divined=(*career.today.divined, spell.name))
    return replace(character.sheet, tirae=replace(career, today=today))


def learning(sheet: Sheet, spell: Spell, *, gift: bool) -> Sheet:
    """A gift is known at once. A study waits for those that were begun before it."""
    career = career_of(sheet)
    if career.calling is not Calling.SUMMONER:
        raise Refusal("Only a summoner learns divinations. A shaman gains a spell with each level.")
    if spell.name in career.spells:
        raise Refusal(f"You know {spell.name} already.")
    if gift:
        return replace(sheet, tirae=replace(_knowing(career, spell.name), gifts=(*career.gifts, spell.name)))
    if any(study.divination == spell.name for study in career.studies):
        raise Refusal(f"You are studying {spell.name} already. Each night of /character rest counts as a day.")
    return replace(sheet, tirae=replace(career, studies=(*career.studies, Study(spell.name, spell.level**2))))


def after_a_day_of_study(career: Career) -> Career:
    if not career.studies:
        return career
    study, *waiting = career.studies
    if study.days_left == 1:
        return _knowing(career, study.divination)
    return replace(career, studies=(Study(study.divination, study.days_left - 1), *waiting))


def _knowing(career: Career, name: str) -> Career:
    studies = tuple(study for study in career.studies if study.divination != name)
    return replace(career, spells=(*career.spells, name), extra_spells=career.extra_spells + 1, studies=studies)


def _career_before_casting(sheet: Sheet) -> Career:
    career = career_of(sheet)
    if career.calling is not Calling.SUMMONER:
        raise Refusal("Only a summoner prepares.")
    if not may_prepare(career):
        raise Refusal("You have cast today, so what you prepared stands until /character rest.")
    return career


class Attempt(NamedTuple):
    spell: Spell
    widened: dict[Scale, int]
    """The step reached on each scale that goes beyond the spell's own."""

    @property
    def level(self) -> int:
        return self.spell.level + sum(step - self.spell.start(scale) for scale, step in self.widened.items())


class Risk(NamedTuple):
    improvised: bool
    modifier: int
    to_beat: int

    @property
    def safe_faces(self) -> int:
        return sum(face + self.modifier > self.to_beat for face in range(1, 7))


class Overreach(NamedTuple):
    risk: Risk
    face: int
    mishap: str
    """Empty if all went well."""

    @property
    def is_spoiled(self) -> bool:
        return spoils_spell(self.mishap)


def widen(spell: Spell, wanted: Mapping[Scale, int]) -> Attempt:
    for scale, step in wanted.items():
        if step < spell.start(scale):
            own = STEPS[scale][spell.start(scale)]
            raise Refusal(f"A spell only widens, and {spell.name} starts at {scale}: {own}.")
    return Attempt(spell, {scale: step for scale, step in wanted.items() if step > spell.start(scale)})


def risk_of(sheet: Sheet, attempt: Attempt) -> Risk | None:
    """None for a known spell that the day has room for."""
    career, wisdom = career_of(sheet), ability_modifier(sheet, Ability.WIS)
    known = attempt.spell.name in career.spells
    if known and _has_room(sheet, attempt):
        return None
    return Risk(not known, wisdom if known else min(wisdom, 0), attempt.level + career.today.overreaches)


def cast_as_shaman(sheet: Sheet, attempt: Attempt, rng: Rng) -> tuple[Sheet, Overreach | None]:
    career, risk, overreach = career_of(sheet), risk_of(sheet, attempt), None
    today = career.today
    if _has_room(sheet, attempt):
        today = replace(today, spent=(*today.spent, attempt.level))
    if risk:
        face = rng(6)
        overreach = Overreach(risk, face, "" if face + risk.modifier > risk.to_beat else mishap(attempt.level, rng))
        today = replace(today, overreaches=min(today.overreaches + 1, MAX_OVERREACHES))
    return replace(sheet, tirae=replace(career, today=today)), overreach


def _has_room(sheet: Sheet, attempt: Attempt) -> bool:
    return fits_in_a_day([*career_of(sheet).today.spent, attempt.level], caster_level(sheet))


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


def cast(character: Character, request: SpellRequest, rng: Rng) -> TiraeCast | None:
    """None until the member has named the spell and accepted any risk."""
    require_playable(character)
    _require_caster(character)
    if not request.spell:
        return None
    if career_of(character.sheet).calling is Calling.SUMMONER:
        return _divine(character, request)
    attempt = shaman_attempt(request)
    if risk_of(character.sheet, attempt) and not request.accepts_risk:
        return None
    sheet, overreach = cast_as_shaman(character.sheet, attempt, rng)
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
        return widen(Spell(request.spell, request.level, ""), request.widened)
    attempt = widen(spell, request.widened)
    _require_level(request, attempt)
    return attempt


def find_divination(typed: str) -> Spell:
    return DIVINATIONS[names.find(typed, [*DIVINATIONS], str, missing="There is no divination")]


def _divine(character: Character, request: SpellRequest) -> TiraeCast:
    request.require_unwidened()
    attempt = Attempt(find_divination(request.spell), {})
    _require_level(request, attempt)
    return TiraeCast(divined(character, attempt.spell), attempt.spell.name, attempt.level, attempt)


def _require_caster(character: Character) -> None:
    if not caster_level(character.sheet):
        is_shaper = career_of(character.sheet).calling is Calling.WOODSHAPER
        reason = "a woodshaper, and casts from level 2" if is_shaper else "a warrior, and has no spells"
        raise Refusal(f"{character.name} is {reason}.")


def _require_level(request: SpellRequest, attempt: Attempt) -> None:
    if request.level not in (None, attempt.level):
        raise Refusal(f"Cast like that, {attempt.spell.name} is of level {attempt.level}. Leave the level out.")
