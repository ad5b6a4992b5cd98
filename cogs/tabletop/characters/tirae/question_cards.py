"""The questions of the build, one to a card."""

from dataclasses import replace

from discord import ButtonStyle

from bot.tabletop.characters.service import NewCharacter
from bot.tabletop.rules.sheet import Calling, Character
from bot.tabletop.systems.tirae import values
from bot.tabletop.systems.tirae.building import Question, Topic, next_question
from bot.tabletop.systems.tirae.peoples import HOMELANDS
from bot.tabletop.systems.tirae.system import TIRAE
from bot.tabletop.systems.tirae.values import is_playable
from cogs.core.cards import Card, Control
from cogs.core.controls import Option, button, menu
from cogs.core.text import counted, listed, plain, signed
from cogs.tabletop.characters import cards
from cogs.tabletop.characters.cards import labelled, lines
from cogs.tabletop.characters.controls import versioned_address
from cogs.tabletop.characters.tirae import ids

BUTTONS_IN_A_ROW = 3
PROMPTS = {
    Topic.PAST: "In one word, what were you?",
    Topic.OBJECTS: "What can you shape from living wood?",
    Topic.WONDERS: "What wonder can you work in wood?",
}


def new_character_card(new: NewCharacter, player: str) -> Card:
    """The public roll of the scores leads straight into the build."""
    card, character = cards.new_character(new, player), new.character
    question = next_question(character.sheet)
    if question is None:
        return card
    return replace(card, rows=_controls(character, question), footer="Saved and active.")


def question_card(character: Character, question: Question) -> Card:
    rows = _controls(character, question)
    if question.topic is not Topic.CALLING:
        rows.append(start_over_button(character))
    return Card(_text(character, question), heading(character, question.topic), rows=rows)


def heading(character: Character, topic: Topic) -> str:
    return f"{plain(character.name)}: {'class' if topic is Topic.CALLING else topic}"


def start_over_button(character: Character) -> list[Control]:
    return (
        [] if is_playable(character.sheet) else [button("Back to class", versioned_address(character, ids.START_OVER))]
    )


def _text(character: Character, question: Question) -> str:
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
            return lines(f"Your intelligence gives you **{counted(question.owed, 'more language')}**.", known)
        case Topic.SPELLS:
            noun = "divination" if career.calling is Calling.SUMMONER else "spell"
            return lines(f"Choose **{counted(question.owed, noun)}** to know.", labelled("Known", career.spells))
        case _:
            count = f" Choose **{question.owed}**, one at a time." if question.owed > 1 else ""
            return PROMPTS[question.topic] + count


def _controls(character: Character, question: Question) -> list[list[Control]]:
    """Buttons save a tap, but only a menu has room for descriptions."""
    if any(question.options.values()):
        options = [Option(name, name, text) for name, text in question.options.items()]
        prompt = "Choose a class" if question.topic is Topic.CALLING else f"Choose {question.owed}"
        return [[menu(prompt, versioned_address(character, ids.ANSWER), options, most=question.owed)]]
    buttons = [
        button(name, versioned_address(character, ids.ANSWER, name), ButtonStyle.primary) for name in question.options
    ]
    if question.takes_own_words:
        buttons.append(button("Something else…", versioned_address(character, ids.ASK_OWN_WORDS, question.topic)))
    return [buttons[at : at + BUTTONS_IN_A_ROW] for at in range(0, len(buttons), BUTTONS_IN_A_ROW)]
