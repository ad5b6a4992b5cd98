"""How a server's personal bests look."""

from bot.games.drill.service import Bests
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import address, button
from cogs.core.pages import page_label, pager
from cogs.core.text import ago, bold, paragraphs, placed

SHOW_BESTS, TURN_BESTS = "drill.bests", "drill.bests_page"


def bests_button() -> Control:
    return button("Personal bests", address(SHOW_BESTS))


def bests_card(bests: Bests, name: str) -> Card:
    """`name` is the asker's."""
    page = bests.table
    entries = [f"**{one.score}** · {bold(one.name)} · {ago(one.set_at)}" for one in page.items]
    own = f"has a best of **{bests.own.score}**." if bests.own else "has none yet. `/drill` starts a minute."
    text = paragraphs(
        "Right answers less wrong ones, in one minute.",
        "\n".join(placed(entries, page.offset + 1)),
        f"{bold(name)} {own}",
    )
    return Card(text, "Drill: personal bests", Colour.DONE, page_label(page), [pager(page, TURN_BESTS)])
