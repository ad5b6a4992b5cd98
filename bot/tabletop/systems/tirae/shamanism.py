"""A shaman's craft: daily spells, widening, and the risk of reaching beyond them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.career import MAX_OVERREACHES
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.tirae import daily
from bot.tabletop.systems.tirae.spells import STEPS, Scale, Spell
from bot.tabletop.systems.tirae.values import ability_modifier, career_of
from bot.tabletop.tables.rules.built_in import mishap, spoils_the_spell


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
        return spoils_the_spell(self.mishap)


def attempt(spell: Spell, wanted: Mapping[Scale, int]) -> Attempt:
    for scale, step in wanted.items():
        if step < spell.start(scale):
            own = STEPS[scale][spell.start(scale)]
            raise Refusal(f"A spell only widens, and {spell.name} starts at {scale}: {own}.")
    return Attempt(spell, {scale: step for scale, step in wanted.items() if step > spell.start(scale)})


def risk_of(sheet: Sheet, tried: Attempt) -> Risk | None:
    """None for a known spell that the day has room for."""
    career, wisdom = career_of(sheet), ability_modifier(sheet, Ability.WIS)
    known = tried.spell.name in career.spells
    if known and _has_room(sheet, tried):
        return None
    return Risk(not known, wisdom if known else min(wisdom, 0), tried.level + career.today.overreaches)


def cast(sheet: Sheet, tried: Attempt, rng: Rng) -> tuple[Sheet, Overreach | None]:
    career, risk, overreach = career_of(sheet), risk_of(sheet, tried), None
    today = career.today
    if _has_room(sheet, tried):
        today = replace(today, spent=(*today.spent, tried.level))
    if risk:
        face = rng(6)
        overreach = Overreach(risk, face, "" if face + risk.modifier > risk.to_beat else mishap(tried.level, rng))
        today = replace(today, overreaches=min(today.overreaches + 1, MAX_OVERREACHES))
    return replace(sheet, tirae=replace(career, today=today)), overreach


def _has_room(sheet: Sheet, tried: Attempt) -> bool:
    return daily.fits([*career_of(sheet).today.spent, tried.level], daily.caster_level(sheet))
