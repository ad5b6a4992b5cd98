"""The text of a roll, its odds, and how lucky it was."""

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import discord

from bot import dice
from bot.core.drawing.palette import marker_for
from bot.core.errors import Refusal
from bot.dice.limits import MAX_LENGTH
from bot.dice.odds_report import MAX_ROLLS, RollStats
from bot.dice.odds_text import caveats, chance_text, describe
from bot.dice.request import Mode, parse
from bot.dice.result import heading, render
from bot.dice.unparser import Unparser
from bot.rolls.odds.service import ChartedOdds
from cogs.core.cards import TEXT_LIMIT, Card, Colour, Picture
from cogs.core.text import MARKDOWN, at_most, paragraphs, plain

MAX_TOTALS_PER_ROLL = 6
MAX_TOTALS = 18  # So that the last roll fits in the message.
_VERDICTS = (
    (Fraction(5, 100), "💀 Dreadful"),
    (Fraction(30, 100), "🌧️ Unlucky"),
    (Fraction(70, 100), "😐 Middling"),
    (Fraction(95, 100), "🍀 Lucky"),
    (Fraction(1), "🌟 Very lucky"),
)
# Only totals are bold: one to a line or, in the shortest layout, all on one. Members' asterisks are escaped.
_TOTALS = re.compile(r"^\*\*([-0-9, ]+)\*\*", re.MULTILINE)


class ShownRoll(NamedTuple):
    expression: str
    totals: list[int]
    """One for each repeat."""


def rolled_text(notation: str, mode: Mode | None, prefix: str, die: Callable[[int], int]) -> str:
    return prefix + render(dice.roll(notation, die, mode=mode), MARKDOWN, TEXT_LIMIT - len(prefix))


def rolls_shown(message: discord.Message, notation: str, mode: Mode | None) -> list[ShownRoll]:
    """Reads the totals back from `rolled_text`. It always shows every total, so none is stored."""
    text = message.content or next(part.content for part in message.components if isinstance(part, discord.TextDisplay))
    totals = (int(total) for line in _TOTALS.findall(text) for total in line.split(","))
    rolls = [
        ShownRoll(Unparser().unparse(roll.tree), list(islice(totals, roll.repeats))) for roll in parse(notation, mode)
    ]
    if any(len(roll.expression) > MAX_LENGTH for roll in rolls):
        raise Refusal("That roll is too long to look back on. /odds still takes it as it was typed.")
    return rolls


def error_card(error: dice.DiceError) -> Card:
    cause = plain(str(error))
    # Nothing can be escaped inside a code block. A look-alike of the same width keeps the caret in its place.
    pointer = error.pointer().replace("`", "'")
    return Card(f"{cause}\n```\n{pointer}\n```" if pointer else cause)


def odds_card(odds: ChartedOdds) -> Card:
    count = len(odds.report.all_stats)
    keys = [marker_for(place).emoji for place in range(count)] if count > 1 else []
    return Card(describe(odds.report, MARKDOWN, keys), colour=Colour.INFO, picture=chart_of(odds))


def chart_of(odds: ChartedOdds) -> Picture:
    all_stats = odds.report.all_stats
    sentences = ["A chart of the chance of each total."]
    for place, stats in enumerate(all_stats):
        subject = f"The {marker_for(place).name} curve" if len(all_stats) > 1 else "It"
        low, high = stats.usual
        sentences.append(f"{subject} lies mostly from {low} to {high}.")
    return Picture(odds.chart, " ".join(sentences))


def luck_card(rolls: list[ShownRoll], all_stats: list[RollStats], picture: Picture | None) -> Card:
    """`all_stats` is for the first `MAX_ROLLS` rolls."""
    room = min(MAX_TOTALS_PER_ROLL, MAX_TOTALS // len(all_stats))
    sections = [_luck(stats, roll.totals, room) for stats, roll in zip(all_stats, rolls[:MAX_ROLLS], strict=True)]
    notes = list(caveats(all_stats))
    if len(rolls) > MAX_ROLLS:
        notes.append(f"These are the first {MAX_ROLLS} rolls.")
    return Card(paragraphs(*sections), "How lucky?", Colour.INFO, " ".join(notes), picture=picture)


def _luck(stats: RollStats, totals: list[int], room: int) -> str:
    lines, is_exact = [], not (stats.samples or stats.is_cut)
    for total in totals:
        lower, same, higher = stats.around[total]
        verdict = next(words for limit, words in _VERDICTS if lower + same / 2 <= limit)
        way, chance = ("high", same + higher) if higher <= lower else ("low", same + lower)
        rarity = f"This {way} or {way}er: {chance_text(chance, [stats], MARKDOWN)}"
        is_certain = is_exact and same == 1
        lines.append(f"**{total}** was certain." if is_certain else f"**{total}** · {verdict}\n-# {rarity}")
    return "\n".join([heading(stats.roll, MARKDOWN), *at_most(room, lines)])
