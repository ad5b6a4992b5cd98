"""How a roll's totals stand among all that it could have come to."""

from fractions import Fraction

from bot.dice.odds_report import MAX_ROLLS, OddsQuery, RollStats
from bot.dice.odds_text import caveats, chance_text
from bot.dice.result import heading
from bot.rolls.odds.service import Odds
from cogs.core.cards import Card, Colour, replace
from cogs.core.client import Interaction
from cogs.core.text import MARKDOWN, at_most, paragraphs
from cogs.rolls.chart import chart_of

TOTALS_A_ROLL = 6
TOTALS_IN_ALL = 18  # So that the last roll fits in the message.
_VERDICTS = (
    (Fraction(5, 100), "💀 Dreadful"),
    (Fraction(30, 100), "🌧️ Unlucky"),
    (Fraction(70, 100), "😐 Middling"),
    (Fraction(95, 100), "🍀 Lucky"),
    (Fraction(1), "🌟 Very lucky"),
)


async def show_luck(odds: Odds, interaction: Interaction, rolls: list[tuple[str, list[int]]]) -> None:
    """Takes each roll's expression, with the total of each of its repeats."""
    await interaction.response.defer(ephemeral=True, thinking=True)
    shown = rolls[:MAX_ROLLS]
    questions = [OddsQuery(text, totals=tuple(totals)) for text, totals in shown]
    if questions[1:]:
        forecasts = [(await odds.figures(question)).all_stats[0] for question in questions]
        picture = None
    else:
        answer = await odds.answer(questions[0])
        forecasts, picture = answer.study.all_stats, chart_of(answer)
    room = min(TOTALS_A_ROLL, TOTALS_IN_ALL // len(shown))
    sections = [_luck(forecast, totals, room) for forecast, (_, totals) in zip(forecasts, shown, strict=True)]
    footer = " ".join([*caveats(forecasts), f"These are the first {MAX_ROLLS} rolls." if rolls[MAX_ROLLS:] else ""])
    await replace(interaction, Card(paragraphs(*sections), "How lucky?", Colour.INFO, footer.strip(), picture=picture))


def _luck(forecast: RollStats, totals: list[int], room: int) -> str:
    lines, is_exact = [], not (forecast.samples or forecast.is_cut)
    for total in totals:
        lower, same, higher = forecast.around[total]
        verdict = next(words for limit, words in _VERDICTS if lower + same / 2 <= limit)
        way, chance = ("high", same + higher) if higher <= lower else ("low", same + lower)
        rarity = f"This {way} or {way}er: {chance_text(chance, [forecast], MARKDOWN)}"
        is_certain = is_exact and same == 1
        lines.append(f"**{total}** was certain." if is_certain else f"**{total}** · {verdict}\n-# {rarity}")
    return "\n".join([heading(forecast.roll, MARKDOWN), *at_most(room, lines)])
