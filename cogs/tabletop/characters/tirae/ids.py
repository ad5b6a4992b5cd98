"""The routes of a Tirae character's controls, and the buttons that several cards share."""

from discord import ButtonStyle

from bot.tabletop.rules.sheet import Character
from bot.tabletop.systems.tirae.building import next_question
from bot.tabletop.systems.tirae.values import is_playable
from cogs.core.cards import Control
from cogs.core.controls import address, button

CONTINUE = "tirae.continue"
ANSWER = "tirae.answer"
ASK_OWN_WORDS = "tirae.ask"
OWN_WORDS = "tirae.own"
START_OVER = "tirae.restart"
OUTFIT_RULES = "tirae.rules"
ROLL_OUTFIT = "tirae.roll"
PLAIN_KIT = "tirae.kit"
PLAN = "tirae.plan"
TAKE = "tirae.take"
LOOK = "tirae.look"
READY = "tirae.ready"
PICK_UP = "tirae.pickup"
PREPARE = "cast.prepare"
UNPREPARE = "cast.unprepare"


def continue_button(character: Character) -> list[Control]:
    """Empty if nothing is left to choose."""
    question = next_question(character.sheet)
    if question is None:
        return []
    label = f"Choose {question.topic}" if is_playable(character.sheet) else "Continue building"
    return [button(label, address(CONTINUE, character.id), ButtonStyle.success)]


def look_button(label: str, character: Character, owner_id: int, page: str) -> Control:
    return button(label, address(LOOK, owner_id, character.id, page))
