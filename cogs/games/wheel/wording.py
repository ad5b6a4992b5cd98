"""What the wheel's public and private cards say alike."""

import unicodedata

from bot.games.wheel.rules.state import Pledge, Tally
from cogs.core.text import plain

ONLY_A_TALLY = "I only keep the tally, and handle no money."


def title_of(tally: Tally) -> str:
    """As typed, so it is not yet safe in Markdown."""
    return tally.title or "Wheel of forfeits"


def written(amount: int, tally: Tally) -> str:
    """With its unit as typed: "£20", "20 gp"."""
    is_sign = tally.unit and unicodedata.category(tally.unit[-1]) == "Sc"
    return f"{tally.unit}{amount:,}" if is_sign else f"{amount:,} {tally.unit}".strip()


def sum_of(pledges: list[Pledge], tally: Tally) -> str:
    return written(sum(pledge.amount for pledge in pledges), tally)


def numbered(forfeit: int, tally: Tally) -> str:
    """Its number is the face of the die that brings it up."""
    return f"`{forfeit + 1}` {plain(tally.forfeits[forfeit])}"
