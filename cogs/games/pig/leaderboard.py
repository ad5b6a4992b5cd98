"""How the season's ratings look."""

from bot.games.pig.leaderboard import Season, rating_of
from cogs.core.cards import Card, Colour
from cogs.core.pages import page_label, pager
from cogs.core.text import bold, countdown, paragraphs, placed

TURN_LEADERBOARD = "pig.leaderboard"


def leaderboard_card(season: Season) -> Card:
    page = season.table
    entries = [
        f"{bold(one.name)} · {rating_of(one)}\n-# {one.wins} won, {one.games - one.wins} lost" for one in page.items
    ]
    text = paragraphs(
        f"Games between members, by Elo rating. All start level again {countdown(season.ends_at)}.",
        "\n".join(placed(entries, page.offset + 1)) or "Nobody is rated yet. Challenge someone with `/pig play`.",
    )
    return Card(text, "Pig leaderboard", Colour.DONE, page_label(page), [pager(page, TURN_LEADERBOARD)])
