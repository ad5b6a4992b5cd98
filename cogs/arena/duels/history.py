"""A fighter's past fights, as a list that leads to their replays."""

from bot.arena.fighters.rules import Bout, Fighter
from bot.arena.rules.payout import Result
from bot.core.paging import Page
from cogs.arena.routes import fight_now_button
from cogs.core.cards import Card, Colour
from cogs.core.controls import Option, menu
from cogs.core.pages import page_label, pager
from cogs.core.text import ago, bold, counted, listed, plain
from cogs.matches.archive import written_date

TURN_HISTORY = "arena.history"
PICK_REPLAY = "replay.pick"
_RESULTS = {Result.WIN: "Beat", Result.LOSS: "Lost to", Result.DRAW: "Drew with"}


def history_card(fighter: Fighter, page: Page[Bout]) -> Card:
    if not page.items:
        return Card(f"{bold(fighter.name)} has not finished a fight yet.", rows=[[fight_now_button()]])
    lines, options = [], []
    for place, bout in enumerate(page.items, page.offset + 1):
        verb = _RESULTS[Result(bout.result)]
        stakes = ("Group fight" if bout.in_group else "Ranked" if bout.ranked else "Sparring") + (
            f" · {counted(bout.points, 'point')}" if bout.points else ""
        )
        lines.append(f"`{place}` {verb} {listed(list(map(bold, bout.rivals)))}\n-# {stakes} · {ago(bout.ended_at)}")
        options.append(
            Option(str(bout.match_id), f"{place}. {verb} {listed(bout.rivals)}", written_date(bout.ended_at))
        )
    rows = [[menu("Watch a replay", PICK_REPLAY, options)], pager(page, TURN_HISTORY, fighter.id)]
    return Card("\n".join(lines), f"The fights of {plain(fighter.name)}", Colour.INFO, page_label(page), rows)
