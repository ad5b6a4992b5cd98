"""The guided build: one question to a card, and the starting equipment."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from discord import ButtonStyle

from bot.tabletop.characters.service import NewCharacter
from bot.tabletop.characters.tirae import Outfitted
from bot.tabletop.rules.options import GoldScore
from bot.tabletop.rules.sheet import Calling, Character, OutfitRules, Sheet
from bot.tabletop.systems.tirae import building, values
from bot.tabletop.systems.tirae.armoury import BASICS, PLAIN_KIT
from bot.tabletop.systems.tirae.building import Assignment, Column, Purchase, Question, Topic, next_question
from bot.tabletop.systems.tirae.peoples import HOMELANDS
from bot.tabletop.systems.tirae.spells import LIST_BY_DIE, STARTING_LISTS
from bot.tabletop.systems.tirae.system import TIRAE
from bot.tabletop.systems.tirae.values import is_playable
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, button, menu
from cogs.core.text import counted, lines, listed, paragraphs, plain, signed
from cogs.tabletop.characters.cards import labelled, new_character, versioned_address
from cogs.tabletop.characters.tirae import cards

BUTTONS_IN_A_ROW = 3
PROMPTS = {
    Topic.PAST: "In one word, what were you?",
    Topic.OBJECTS: "What can you shape from living wood?",
    Topic.WONDERS: "What wonder can you work in wood?",
}
_COLUMNS = {column[0]: column for column in Column}
_INTELLIGENCE, _ADDING = "int", "add"


def new_character_card(new: NewCharacter, player: str) -> Card:
    """The public roll of the scores leads straight into the build."""
    card, character = new_character(new, player), new.character
    question = next_question(character.sheet)
    if question is None:
        return card
    return replace(card, rows=_answer_rows(character, question), footer="Saved and active.")


def question_card(character: Character, question: Question) -> Card:
    rows = _answer_rows(character, question)
    if question.topic is not Topic.CALLING:
        rows.append(_start_over_button(character))
    return Card(_question_text(character, question), _heading(character, question.topic), rows=rows)


def _heading(character: Character, topic: Topic) -> str:
    return f"{plain(character.name)}: {'class' if topic is Topic.CALLING else topic}"


def _start_over_button(character: Character) -> list[Control]:
    id_ = versioned_address(character, cards.START_OVER)
    return [] if is_playable(character.sheet) else [button("Back to class", id_)]


def _question_text(character: Character, question: Question) -> str:
    sheet, career = character.sheet, values.career_of(character.sheet)
    match question.topic:
        case Topic.CALLING:
            modifiers = (f"{one.name}\u00a0{signed(values.ability_modifier(sheet, one))}" for one in TIRAE.abilities)
            return f"Choose a class.\n-# {', '.join(modifiers)}"
        case Topic.HOMELAND:
            homelands = HOMELANDS[values.species_of(sheet)].items()
            speech = (f"-# {name}: speaks {listed([*spoken])}" for name, spoken in homelands)
            return lines(f"A {career.calling}, from where?", *speech)
        case Topic.LANGUAGES:
            known = labelled("Known", values.languages(sheet))
            return lines(f"Your intelligence gives you **{counted(question.remaining, 'more language')}**.", known)
        case Topic.SPELLS:
            noun = "divination" if career.calling is Calling.SUMMONER else "spell"
            return lines(f"Choose **{counted(question.remaining, noun)}** to know.", labelled("Known", career.spells))
        case _:
            count = f" Choose **{question.remaining}**, one at a time." if question.remaining > 1 else ""
            return PROMPTS[question.topic] + count


def _answer_rows(character: Character, question: Question) -> list[list[Control]]:
    """Buttons save a tap, but only a menu has room for descriptions."""
    if any(question.options.values()):
        options = [Option(name, name, text) for name, text in question.options.items()]
        prompt = "Choose a class" if question.topic is Topic.CALLING else f"Choose {question.remaining}"
        return [[menu(prompt, versioned_address(character, cards.ANSWER), options, max_values=question.remaining)]]
    buttons = [
        button(name, versioned_address(character, cards.ANSWER, name), ButtonStyle.primary) for name in question.options
    ]
    if question.takes_own_words:
        buttons.append(button("Something else…", versioned_address(character, cards.ASK_OWN_WORDS, question.topic)))
    return [buttons[at : at + BUTTONS_IN_A_ROW] for at in range(0, len(buttons), BUTTONS_IN_A_ROW)]


class Plan(NamedTuple):
    """How the equipment dice are spent so far. Until it is taken, it lives only in the ids of the buttons."""

    assignments: tuple[Assignment, ...] = ()
    adding: tuple[int, ...] = ()
    """Dice that are added to the next one, by their indices."""

    def __str__(self) -> str:
        """Such as `0s.12w.` for die 0 on a spell and dice 1 and 2 on a weapon."""
        done = ("".join(map(str, assignment.dice)) + assignment.column[0] for assignment in self.assignments)
        return ".".join([*done, "".join(map(str, self.adding))])

    @classmethod
    def read(cls, text: str) -> Self:
        *done, adding = text.split(".")
        assignments = (Assignment(tuple(map(int, part[:-1])), _COLUMNS[part[-1]]) for part in done)
        return cls(tuple(assignments), tuple(map(int, adding)))


def read_rules(keys: Sequence[str]) -> OutfitRules:
    """Of two rules for the gold score, the first counts."""
    gold = next((rule for rule in cards.GOLD_RULES if rule in keys), GoldScore.OFF)
    return OutfitRules(_INTELLIGENCE in keys, _ADDING in keys, gold)


def equipment_offer(character: Character, table: OutfitRules | None, wanted: OutfitRules) -> Card:
    rules = table or wanted
    every = [(_INTELLIGENCE, cards.INTELLIGENCE_RULE), (_ADDING, cards.ADDING_RULE), *cards.GOLD_RULES.items()]
    in_use = cards.rule_names(rules)
    options = [Option(key, name, chosen=name in in_use) for key, name in every]
    columns = ", ".join(building.outfit_columns(character.sheet))
    text = lines(
        f"**Roll** dice and spend each on one of: {columns}. A higher die buys better.",
        f"Or take the **plain kit**: {listed([*PLAIN_KIT]).lower()}.",
        f"-# The DM's optional rules: {'; '.join(in_use) or 'none'}." if table else "",
    )
    roll = versioned_address(character, cards.ROLL_OUTFIT, *(option.value for option in options if option.chosen))
    optional = menu(
        "Optional rules",
        versioned_address(character, cards.OUTFIT_RULES),
        options,
        min_values=0,
        max_values=len(options),
    )
    rows = [
        [
            button("Roll", roll, ButtonStyle.primary, emoji="🎲"),
            button("Plain kit", versioned_address(character, cards.PLAIN_KIT), ButtonStyle.primary),
            *_start_over_button(character),
        ],
        [] if table else [optional],
    ]
    footer = f"Either way you get: {', '.join(BASICS).lower()}."
    return Card(text, _heading(character, Topic.EQUIPMENT), footer=footer, rows=rows)


def equipment_planner(character: Character, plan: Plan) -> Card:
    sheet, dice = character.sheet, building.modified_dice(character.sheet)
    taken = {*plan.adding, *(place for assignment in plan.assignments for place in assignment.dice)}
    left = [place for place in range(len(dice)) if place not in taken]
    if left:
        in_hand, later = (left[0], *plan.adding), left[1:]
        to_come = f" ({', '.join(str(dice[place]) for place in later)} to come)" if later else ""
        prompt = lines(
            f"Spend your **{' + '.join(str(dice[place]) for place in in_hand)}**{to_come} on:",
            *(
                _goods(sheet, building.priced(sheet, Assignment(in_hand, one)))
                for one in building.outfit_columns(sheet)
            ),
        )
        rows = [_column_buttons(character, plan, in_hand), _adding_buttons(character, plan, later)]
    else:
        prompt = "Taking this rolls your hit points, and settles your class."
        rows = [[button("Take it", versioned_address(character, cards.TAKE, plan), ButtonStyle.success)]]
    undo = Plan(plan.assignments if plan.adding else plan.assignments[:-1])
    undo_button = button("Undo", versioned_address(character, cards.PLAN, undo))
    rows.append([undo_button] if taken else _start_over_button(character))
    bought = (_bought(building.priced(sheet, assignment)) for assignment in plan.assignments)
    text = paragraphs(lines(cards.outfit_record(building.outfit_of(sheet)), *bought), prompt)
    return Card(text, _heading(character, Topic.EQUIPMENT), rows=rows)


def announcement(outfitted: Outfitted) -> Card:
    """Every die of the build, for the table to see."""
    character, purchases = outfitted
    sheet, career = character.sheet, values.career_of(character.sheet)
    record = cards.outfit_record(career.outfit) if career.outfit else ""
    equipment = lines(record, *(_bought(one) for one in purchases)) or labelled("Plain kit", PLAIN_KIT)
    text = paragraphs(f"Hit points: **{values.max_hp(sheet)}**\n{cards.hit_dice_line(sheet)}", equipment)
    return Card(text, f"{plain(character.name)} sets out as a {career.calling}", Colour.GOOD)


def _column_buttons(character: Character, plan: Plan, in_hand: tuple[int, ...]) -> list[Control]:
    plans = {
        column: Plan((*plan.assignments, Assignment(in_hand, column)))
        for column in building.outfit_columns(character.sheet)
    }
    return [
        button(column.title(), versioned_address(character, cards.PLAN, after), ButtonStyle.primary)
        for column, after in plans.items()
    ]


def _adding_buttons(character: Character, plan: Plan, later: list[int]) -> list[Control]:
    if not building.outfit_of(character.sheet).rules.add_dice:
        return []
    dice = building.modified_dice(character.sheet)
    # A 6 adds nothing that a lower die would not, and a row holds five buttons.
    places = {dice[place]: place for place in later if dice[place] < 6}
    return [
        button(
            f"Add the {face}", versioned_address(character, cards.PLAN, Plan(plan.assignments, (*plan.adding, place)))
        )
        for face, place in places.items()
    ]


def _goods(sheet: Sheet, purchase: Purchase) -> str:
    if purchase.column is not Column.SPELL:
        return f"**{purchase.column.title()}:** {', '.join(purchase.goods)}"
    calling, letter = values.career_of(sheet).calling, LIST_BY_DIE[purchase.worth]
    assert calling
    return f"**Spell:** a d6 on list {letter}\n-# {', '.join(dict.fromkeys(STARTING_LISTS[calling][letter]))}"


def _bought(purchase: Purchase) -> str:
    goods = ", ".join(purchase.goods)
    if purchase.column is Column.SPELL:
        letter = LIST_BY_DIE[purchase.worth]
        goods = f"Spell {letter}{purchase.spell_die}: {goods}" if purchase.spell_die else f"A spell from list {letter}"
    return f"`{purchase.worth}` {goods}"
