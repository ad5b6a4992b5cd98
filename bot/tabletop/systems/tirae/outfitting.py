"""Starting equipment: rolling the dice, assigning them to columns, and taking what they buy."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.career import Outfit, OutfitRules
from bot.tabletop.rules.options import GoldScore, TableOptions
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.tirae import armoury, gear
from bot.tabletop.systems.tirae.choices import Topic, next_question
from bot.tabletop.systems.tirae.spells import FREE_CHOICE, LIST_BY_DIE, STARTING_LISTS
from bot.tabletop.systems.tirae.values import ability_modifier, career_of, modifier, roll_hit_dice

DICE = 4


class Column(StrEnum):
    WEAPON = "weapon"
    ARMOUR = "armour"
    GEAR = "gear"
    SPELL = "spell"


_GOODS = {
    Column.WEAPON: armoury.STARTING_WEAPONS,
    Column.ARMOUR: armoury.STARTING_ARMOUR,
    Column.GEAR: armoury.STARTING_GEAR,
}


class Assignment(NamedTuple):
    """Dice that are spent together on one column."""

    dice: tuple[int, ...]
    """By their indices in `Outfit.dice`. Several are added together."""
    column: Column


class Purchase(NamedTuple):
    column: Column
    worth: int
    goods: tuple[str, ...]
    spell_die: int | None = None


def rules_of(options: TableOptions) -> OutfitRules:
    return OutfitRules(options.intelligence_on_spell_dice, options.add_equipment_dice, options.gold_score)


def columns(sheet: Sheet) -> list[Column]:
    return [*_GOODS, Column.SPELL] if career_of(sheet).calling in STARTING_LISTS else [*_GOODS]


def gold_modifier(gold_dice: Sequence[int]) -> int:
    return modifier(sum(gold_dice)) if gold_dice else 0


def rolled(sheet: Sheet, rules: OutfitRules, rng: Rng, *, set_by_dm: bool) -> Sheet:
    _require_equipment_step(sheet, with_dice=False)
    gold_dice = () if rules.gold_score is GoldScore.OFF else (rng(6), rng(6), rng(6))
    count = DICE + (gold_modifier(gold_dice) if rules.gold_score is GoldScore.NUMBER_OF_DICE else 0)
    dice = tuple(sorted((rng(6) for _ in range(count)), reverse=True))
    return replace(sheet, tirae=replace(career_of(sheet), outfit=Outfit(dice, rules, set_by_dm, gold_dice)))


def outfit_of(sheet: Sheet) -> Outfit:
    outfit = career_of(sheet).outfit
    assert outfit, "the dice are rolled before they are assigned"
    return outfit


def modified_dice(sheet: Sheet) -> list[int]:
    outfit = outfit_of(sheet)
    bonus = gold_modifier(outfit.gold_dice) if outfit.rules.gold_score is GoldScore.EACH_DIE else 0
    return [_clamp_to_d6(face + bonus) for face in outfit.dice]


def priced(sheet: Sheet, assignment: Assignment) -> Purchase:
    """A spell die's purchase has no goods yet, since the spell is rolled only when all is taken."""
    dice = modified_dice(sheet)
    worth = _clamp_to_d6(sum(dice[place] for place in assignment.dice))
    if assignment.column is not Column.SPELL:
        return Purchase(assignment.column, worth, _GOODS[assignment.column][worth - 1])
    intelligence = ability_modifier(sheet, Ability.INT) if outfit_of(sheet).rules.intelligence_on_spell_dice else 0
    return Purchase(assignment.column, _clamp_to_d6(worth + intelligence), ())


def with_plain_kit(sheet: Sheet, rng: Rng) -> Sheet:
    _require_equipment_step(sheet, with_dice=False)
    return _finish(sheet, armoury.PLAIN_KIT, rng)


def with_assignments(sheet: Sheet, assignments: Sequence[Assignment], rng: Rng) -> tuple[Sheet, list[Purchase]]:
    _require_equipment_step(sheet, with_dice=True)
    outfit = outfit_of(sheet)
    if sorted(place for assignment in assignments for place in assignment.dice) != list(range(len(outfit.dice))):
        raise Refusal("Assign each die once.")
    if not outfit.rules.add_dice and any(len(assignment.dice) != 1 for assignment in assignments):
        raise Refusal("Adding dice together is an optional rule, and this roll was made without it.")
    if any(assignment.column not in columns(sheet) for assignment in assignments):
        raise Refusal("Only summoners and shamans can assign dice to spells.")
    purchases = [priced(sheet, assignment) for assignment in assignments]
    for place, purchase in enumerate(purchases):
        if purchase.column is Column.SPELL:
            sheet, purchases[place] = _with_spell(sheet, purchase, rng(6))
    goods = [item for one in purchases if one.column is not Column.SPELL for item in one.goods]
    return _finish(sheet, goods, rng), purchases


def _with_spell(sheet: Sheet, purchase: Purchase, face: int) -> tuple[Sheet, Purchase]:
    career = career_of(sheet)
    assert career.calling
    spell = STARTING_LISTS[career.calling][LIST_BY_DIE[purchase.worth]][face - 1]
    is_free = spell == FREE_CHOICE or spell in career.spells
    career = replace(career, spells=career.spells + (() if is_free else (spell,)), extra_spells=career.extra_spells + 1)
    return replace(sheet, tirae=career), purchase._replace(goods=(FREE_CHOICE if is_free else spell,), spell_die=face)


def _finish(sheet: Sheet, goods: Sequence[str], rng: Rng) -> Sheet:
    """Hit points are rolled now, when the player can no longer go back."""
    belongings = gear.starting_belongings([*goods, *armoury.BASICS])
    return replace(sheet, tirae=replace(career_of(sheet), belongings=belongings, hit_dice=roll_hit_dice(sheet, 1, rng)))


def _require_equipment_step(sheet: Sheet, *, with_dice: bool) -> None:
    question = next_question(sheet)
    if question is None or question.topic is not Topic.EQUIPMENT:
        raise Refusal("It is not the time to choose starting equipment.")
    if bool(career_of(sheet).outfit) != with_dice:
        raise Refusal("Roll the dice first." if with_dice else "The dice for equipment are rolled, and they stand.")


def _clamp_to_d6(number: int) -> int:
    return min(max(number, 1), 6)
