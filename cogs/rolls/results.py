"""A roll as the text of a message, and that text read back."""

import re
from itertools import islice

import discord

from bot import dice
from bot.core.errors import Refusal
from bot.dice.limits import MAX_LENGTH
from bot.dice.request import Mode, parse
from bot.dice.result import render
from bot.dice.unparser import Unparser
from bot.tabletop.rules.rolls import Rng
from cogs.core.cards import TEXT_LIMIT
from cogs.core.text import MARKDOWN

# Only totals are bold: one to a line or, in the shortest layout, all on one. Members' asterisks are escaped.
_TOTALS = re.compile(r"^\*\*([-0-9, ]+)\*\*", re.MULTILINE)


def rolled_text(notation: str, mode: Mode | None, heading: str, rng: Rng) -> str:
    return heading + render(dice.roll(notation, rng, mode=mode), MARKDOWN, TEXT_LIMIT - len(heading))


def rolls_shown(message: discord.Message, notation: str, mode: Mode | None) -> list[tuple[str, list[int]]]:
    """Each roll's expression as understood, and its totals. A reply keeps every total, so none needs storing."""
    text = message.content or next(part.content for part in message.components if isinstance(part, discord.TextDisplay))
    totals = (int(total) for line in _TOTALS.findall(text) for total in line.split(","))
    rolls = [(Unparser().unparse(roll.tree), list(islice(totals, roll.repeats))) for roll in parse(notation, mode)]
    if any(len(expression) > MAX_LENGTH for expression, _ in rolls):
        raise Refusal("That roll is too long to look back on. /odds still takes it as it was typed.")
    return rolls
