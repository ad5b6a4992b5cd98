"""What a player still has to choose. A new character and one who has gained a level answer the same questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.career import Calling, Career
from bot.tabletop.rules.scores import Species
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.tirae import magic
from bot.tabletop.systems.tirae.peoples import HOMELANDS, LANGUAGES, OBJECTS, PASTS, WONDERS
from bot.tabletop.systems.tirae.spells import spell_list
from bot.tabletop.systems.tirae.values import ability_bonus, career_of, is_playable, languages, level_in, species_of

_CALLINGS = {
    Calling.WARRIOR: "Fights best, with any weapon. Wants STR, CON and DEX",
    Calling.SUMMONER: "Prepares divinations, and calls on great beings. Needs an INT bonus",
    Calling.SHAMAN: "Casts spells at will, and more at a risk. Wants CHA and WIS",
    Calling.WOODSHAPER: "Shapes living wood, and fights and casts at half level. Wants WIS",
}


class Topic(StrEnum):
    CALLING = "calling"
    HOMELAND = "homeland"
    PAST = "past"
    LANGUAGES = "languages"
    EQUIPMENT = "equipment"
    """Answered by `outfitting`, and not by `answered`."""
    SPELLS = "spells"
    OBJECTS = "objects"
    WONDERS = "wonders"


class Question(NamedTuple):
    topic: Topic
    owed: int
    options: dict[str, str]
    """Each with its description, if it has one."""
    takes_own_words: bool = False


def next_question(sheet: Sheet) -> Question | None:
    return next((question for question in _questions(sheet) if question.owed > 0), None)


def spells_allowed(sheet: Sheet) -> int:
    career = career_of(sheet)
    if career.calling is Calling.SUMMONER:
        return ability_bonus(sheet, Ability.INT) + career.extra_spells
    shaman = level_in(sheet, "shamanism")
    return shaman + ability_bonus(sheet, Ability.WIS) + career.extra_spells if shaman else 0


def answered(sheet: Sheet, picks: Sequence[str]) -> Sheet:
    """Fewer picks than are owed leave the question open for the rest."""
    question = next_question(sheet)
    if question is None or question.topic is Topic.EQUIPMENT:
        raise Refusal("There is nothing like that to choose now.")
    if not 0 < len(set(picks)) == len(picks) <= question.owed:
        raise Refusal(f"Choose up to {question.owed}, and each only once.")
    for pick in picks:
        if pick not in question.options and not question.takes_own_words:
            raise Refusal(f"“{pick}” is not among the choices.")
    return replace(sheet, tirae=_with_picks(career_of(sheet), question.topic, picks))


def started_over(sheet: Sheet) -> Sheet:
    if is_playable(sheet):
        raise Refusal("The hit points are rolled, so those choices stand. /character roll starts afresh.")
    return replace(sheet, tirae=Career(outfit=career_of(sheet).outfit))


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
    career, species = career_of(sheet), species_of(sheet)
    is_elf, shaper = species is Species.ELF, level_in(sheet, "woodshaping")
    callings = {name.title(): text for name, text in _CALLINGS.items() if is_elf or name is not Calling.WOODSHAPER}
    yield Question(Topic.CALLING, 0 if career.calling else 1, callings)
    yield Question(Topic.HOMELAND, 0 if career.homeland else 1, dict.fromkeys(HOMELANDS[species], ""))
    yield _open_question(Topic.PAST, 0 if is_elf or career.past else 1, PASTS, ())
    unknown = {name: text for name, text in LANGUAGES.items() if name not in languages(sheet)}
    yield _closed_question(Topic.LANGUAGES, ability_bonus(sheet, Ability.INT) - len(career.languages), unknown)
    # Before the spells, since a spell die may give one, or another choice.
    yield Question(Topic.EQUIPMENT, 0 if is_playable(sheet) else 1, {})
    yield _closed_question(Topic.SPELLS, spells_allowed(sheet) - len(career.spells), _spells_on_offer(sheet))
    yield _open_question(Topic.OBJECTS, shaper, OBJECTS, career.objects)
    yield _open_question(Topic.WONDERS, min(ability_bonus(sheet, Ability.WIS), shaper), WONDERS, career.wonders)


def _closed_question(topic: Topic, owed: int, options: dict[str, str]) -> Question:
    return Question(topic, min(owed, len(options)), options)


def _open_question(topic: Topic, allowed: int, suggestions: Sequence[str], had: Sequence[str]) -> Question:
    taken = set(map(str.casefold, had))
    return Question(topic, allowed - len(had), {name: "" for name in suggestions if name.casefold() not in taken}, True)


def _spells_on_offer(sheet: Sheet) -> dict[str, str]:
    career = career_of(sheet)
    highest = 1 if career.calling is Calling.SUMMONER else magic.highest_spell_level(magic.caster_level(sheet))
    taken = {*career.spells, *(study.divination for study in career.studies)}
    spells = spell_list(career.calling).values()
    return {spell.name: spell.text for spell in spells if spell.level <= highest and spell.name not in taken}
