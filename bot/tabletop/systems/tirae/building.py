"""Building a character: the questions to answer, the starting equipment, and gaining levels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.rules.abilities import Ability, Species
from bot.tabletop.rules.options import GoldScore, TableOptions
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.sheet import MAX_LEVEL, Calling, Career, Outfit, OutfitRules, Sheet
from bot.tabletop.systems.tirae import armoury, gear, magic, values
from bot.tabletop.systems.tirae.peoples import HOMELANDS, LANGUAGES, OBJECTS, PASTS, WONDERS
from bot.tabletop.systems.tirae.spells import FREE_CHOICE, LIST_BY_DIE, STARTING_LISTS, spell_list

_CALLINGS = {
    Calling.WARRIOR: "Fights best, with any weapon. Wants STR, CON and DEX",
    Calling.SUMMONER: "Prepares divinations, and calls on great beings. Needs an INT bonus",
    Calling.SHAMAN: "Casts spells at will, and more at a risk. Wants CHA and WIS",
    Calling.WOODSHAPER: "Shapes living wood, and fights and casts at half level. Wants WIS",
}
OUTFIT_DICE = 4
_XP_PER_LEVEL = {Species.HUMAN: 1000, Species.LIZARDFOLK: 1500, Species.ELF: 2000}


class Topic(StrEnum):
    CALLING = "calling"
    HOMELAND = "homeland"
    PAST = "past"
    LANGUAGES = "languages"
    EQUIPMENT = "equipment"
    """Answered by `with_plain_kit` or `with_assignments`, not by `answered`."""
    SPELLS = "spells"
    OBJECTS = "objects"
    WONDERS = "wonders"


class Question(NamedTuple):
    topic: Topic
    remaining: int
    options: dict[str, str]
    """Each with its description, if it has one."""
    takes_own_words: bool = False


def next_question(sheet: Sheet) -> Question | None:
    """A new character and one who has gained a level answer the same questions."""
    return next((question for question in _questions(sheet) if question.remaining > 0), None)


def spells_allowed(sheet: Sheet) -> int:
    career = values.career_of(sheet)
    if career.calling is Calling.SUMMONER:
        return values.ability_bonus(sheet, Ability.INT) + career.extra_spells
    shaman = values.level_in(sheet, "shamanism")
    return shaman + values.ability_bonus(sheet, Ability.WIS) + career.extra_spells if shaman else 0


def answered(sheet: Sheet, picks: Sequence[str]) -> Sheet:
    """Fewer picks than `remaining` leave the question open for the rest."""
    question = next_question(sheet)
    if question is None or question.topic is Topic.EQUIPMENT:
        raise Refusal("There is nothing like that to choose now.")
    if not 0 < len(set(picks)) == len(picks) <= question.remaining:
        raise Refusal(f"Choose up to {question.remaining}, and each only once.")
    for pick in picks:
        if pick not in question.options and not question.takes_own_words:
            raise Refusal(f"“{pick}” is not among the choices.")
    return replace(sheet, tirae=_with_picks(values.career_of(sheet), question.topic, picks))


def started_over(sheet: Sheet) -> Sheet:
    if values.is_playable(sheet):
        raise Refusal("The hit points are rolled, so those choices stand. /character roll starts afresh.")
    return replace(sheet, tirae=Career(outfit=values.career_of(sheet).outfit))


def _with_picks(career: Career, topic: Topic, picks: Sequence[str]) -> Career:
    match topic:
        case Topic.CALLING:
            return replace(career, calling=Calling(picks[0].lower()))
        case Topic.HOMELAND:
            return replace(career, homeland=picks[0])
        case Topic.PAST if " " in picks[0]:
            raise Refusal("A past is one word, such as Soldier. The rest can come out in play.")
        case Topic.PAST:
            return replace(career, past=picks[0])
        case Topic.LANGUAGES:
            return replace(career, languages=_joined(career.languages, picks))
        case Topic.SPELLS:
            return replace(career, spells=_joined(career.spells, picks))
        case Topic.OBJECTS:
            return replace(career, objects=_joined(career.objects, picks))
        case _:
            return replace(career, wonders=_joined(career.wonders, picks))


def _joined(had: tuple[str, ...], picks: Sequence[str]) -> tuple[str, ...]:
    for pick in picks:
        if pick.casefold() in map(str.casefold, had):
            raise Refusal(f"You have {pick} already. Choose another.")
    return (*had, *picks)


def _questions(sheet: Sheet) -> Iterator[Question]:
    career, species = values.career_of(sheet), values.species_of(sheet)
    is_elf, woodshaping = species is Species.ELF, values.level_in(sheet, "woodshaping")
    callings = {name.title(): text for name, text in _CALLINGS.items() if is_elf or name is not Calling.WOODSHAPER}
    yield Question(Topic.CALLING, 0 if career.calling else 1, callings)
    yield Question(Topic.HOMELAND, 0 if career.homeland else 1, dict.fromkeys(HOMELANDS[species], ""))
    yield _open_question(Topic.PAST, 0 if is_elf or career.past else 1, PASTS, ())
    unknown = {name: text for name, text in LANGUAGES.items() if name not in values.languages(sheet)}
    yield _closed_question(Topic.LANGUAGES, values.ability_bonus(sheet, Ability.INT) - len(career.languages), unknown)
    # Before the spells, since a spell die may give one, or another choice.
    yield Question(Topic.EQUIPMENT, 0 if values.is_playable(sheet) else 1, {})
    yield _closed_question(Topic.SPELLS, spells_allowed(sheet) - len(career.spells), _spells_on_offer(sheet))
    yield _open_question(Topic.OBJECTS, woodshaping, OBJECTS, career.objects)
    yield _open_question(
        Topic.WONDERS, min(values.ability_bonus(sheet, Ability.WIS), woodshaping), WONDERS, career.wonders
    )


def _closed_question(topic: Topic, remaining: int, options: dict[str, str]) -> Question:
    return Question(topic, min(remaining, len(options)), options)


def _open_question(topic: Topic, allowed: int, suggestions: Sequence[str], had: Sequence[str]) -> Question:
    taken = set(map(str.casefold, had))
    return Question(topic, allowed - len(had), {name: "" for name in suggestions if name.casefold() not in taken}, True)


def _spells_on_offer(sheet: Sheet) -> dict[str, str]:
    career = values.career_of(sheet)
    highest = 1 if career.calling is Calling.SUMMONER else magic.highest_spell_level(magic.caster_level(sheet))
    taken = {*career.spells, *(study.divination for study in career.studies)}
    spells = spell_list(career.calling).values()
    return {spell.name: spell.text for spell in spells if spell.level <= highest and spell.name not in taken}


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


def outfit_rules(options: TableOptions) -> OutfitRules:
    return OutfitRules(options.intelligence_on_spell_dice, options.add_equipment_dice, options.gold_score)


def outfit_columns(sheet: Sheet) -> list[Column]:
    return [*_GOODS, Column.SPELL] if values.career_of(sheet).calling in STARTING_LISTS else [*_GOODS]


def gold_modifier(gold_dice: Sequence[int]) -> int:
    return values.modifier(sum(gold_dice)) if gold_dice else 0


def with_outfit_roll(sheet: Sheet, rules: OutfitRules, rng: Rng, *, set_by_dm: bool) -> Sheet:
    _require_equipment_step(sheet, with_dice=False)
    gold_dice = () if rules.gold_score is GoldScore.OFF else (rng(6), rng(6), rng(6))
    count = OUTFIT_DICE + (gold_modifier(gold_dice) if rules.gold_score is GoldScore.NUMBER_OF_DICE else 0)
    dice = tuple(sorted((rng(6) for _ in range(count)), reverse=True))
    return replace(sheet, tirae=replace(values.career_of(sheet), outfit=Outfit(dice, rules, set_by_dm, gold_dice)))


def outfit_of(sheet: Sheet) -> Outfit:
    outfit = values.career_of(sheet).outfit
    assert outfit, "the dice are rolled before they are assigned"
    return outfit


def modified_dice(sheet: Sheet) -> list[int]:
    outfit = outfit_of(sheet)
    bonus = gold_modifier(outfit.gold_dice) if outfit.rules.gold_score is GoldScore.EACH_DIE else 0
    return [_clamp_to_d6(face + bonus) for face in outfit.dice]


def priced(sheet: Sheet, assignment: Assignment) -> Purchase:
    """A spell's purchase has no goods yet: the spell is rolled when the player confirms the whole plan."""
    dice = modified_dice(sheet)
    worth = _clamp_to_d6(sum(dice[place] for place in assignment.dice))
    if assignment.column is not Column.SPELL:
        return Purchase(assignment.column, worth, _GOODS[assignment.column][worth - 1])
    if outfit_of(sheet).rules.intelligence_on_spell_dice:
        worth = _clamp_to_d6(worth + values.ability_modifier(sheet, Ability.INT))
    return Purchase(assignment.column, worth, ())


def with_plain_kit(sheet: Sheet, rng: Rng) -> Sheet:
    _require_equipment_step(sheet, with_dice=False)
    return _finish_build(sheet, armoury.PLAIN_KIT, rng)


def with_assignments(sheet: Sheet, assignments: Sequence[Assignment], rng: Rng) -> tuple[Sheet, list[Purchase]]:
    _require_equipment_step(sheet, with_dice=True)
    outfit = outfit_of(sheet)
    if sorted(place for assignment in assignments for place in assignment.dice) != list(range(len(outfit.dice))):
        raise Refusal("Assign each die once.")
    if not outfit.rules.add_dice and any(len(assignment.dice) != 1 for assignment in assignments):
        raise Refusal("Adding dice together is an optional rule, and this roll was made without it.")
    if any(assignment.column not in outfit_columns(sheet) for assignment in assignments):
        raise Refusal("Only summoners and shamans can assign dice to spells.")
    purchases = [priced(sheet, assignment) for assignment in assignments]
    for place, purchase in enumerate(purchases):
        if purchase.column is Column.SPELL:
            sheet, purchases[place] = _with_spell(sheet, purchase, rng(6))
    goods = [item for one in purchases if one.column is not Column.SPELL for item in one.goods]
    return _finish_build(sheet, goods, rng), purchases


def _with_spell(sheet: Sheet, purchase: Purchase, face: int) -> tuple[Sheet, Purchase]:
    career = values.career_of(sheet)
    assert career.calling
    spell = STARTING_LISTS[career.calling][LIST_BY_DIE[purchase.worth]][face - 1]
    is_free = spell == FREE_CHOICE or spell in career.spells
    career = replace(career, spells=career.spells + (() if is_free else (spell,)), extra_spells=career.extra_spells + 1)
    return replace(sheet, tirae=career), purchase._replace(goods=(FREE_CHOICE if is_free else spell,), spell_die=face)


def _finish_build(sheet: Sheet, goods: Sequence[str], rng: Rng) -> Sheet:
    """Hit points are rolled now, when the player can no longer go back."""
    belongings = gear.starting_belongings([*goods, *armoury.BASICS])
    hit_dice = values.roll_hit_dice(sheet, 1, rng)
    return replace(sheet, tirae=replace(values.career_of(sheet), belongings=belongings, hit_dice=hit_dice))


def _require_equipment_step(sheet: Sheet, *, with_dice: bool) -> None:
    question = next_question(sheet)
    if question is None or question.topic is not Topic.EQUIPMENT:
        raise Refusal("It is not the time to choose starting equipment.")
    if bool(values.career_of(sheet).outfit) != with_dice:
        raise Refusal("Roll the dice first." if with_dice else "The dice for equipment are rolled, and they stand.")


def _clamp_to_d6(number: int) -> int:
    return min(max(number, 1), 6)


def next_level_at(sheet: Sheet) -> int | None:
    """The total at which the next level is earned. None at the highest level."""
    level = values.career_of(sheet).level
    if level >= MAX_LEVEL:
        return None
    return _XP_PER_LEVEL[values.species_of(sheet)] * sum(range(level + 1))


def levelled(sheet: Sheet, rng: Rng) -> Sheet:
    needed, career = next_level_at(sheet), values.career_of(sheet)
    if needed is None:
        raise Refusal(f"Level {MAX_LEVEL} is the highest.")
    if sheet.xp < needed:
        raise Refusal(
            f"Level {career.level + 1} comes at {needed:,} experience. "
            f"You have {sheet.xp:,}, so {needed - sheet.xp:,} to go."
        )
    level = career.level + 1
    raised = replace(sheet, tirae=replace(career, level=level, hit_dice=values.roll_hit_dice(sheet, level, rng)))
    # The new roll may be lower than the old. Keep at least 1 hit point, or as many as before if already down.
    return replace(raised, wounds=min(sheet.wounds, values.max_hp(raised) - min(values.hp(sheet), 1)))
