"""The menus and buttons under a game in play."""

from discord import ButtonStyle

from bot.games.backgammon.rules.game import calls
from bot.games.backgammon.rules.notation import written
from bot.games.backgammon.rules.offers import offers
from bot.games.backgammon.rules.plays import Play, after, is_whole, plays
from bot.games.backgammon.rules.position import BAR, Position, Step
from bot.games.backgammon.rules.state import ActionType, Table
from bot.matches.presenter import Snapshot
from cogs.core.cards import Control
from cogs.core.controls import MAX_CHOICES, Option, button, menu
from cogs.core.text import counted, listed
from cogs.matches.play import control_id


def packed(play: Play) -> str:
    """For an id or a menu's value: `24.6-13.5` is 24/18 13/8."""
    return "-".join(f"{source}.{die}" for source, die in play)


def unpacked(text: str) -> Play:
    return tuple(Step(*map(int, step.split("."))) for step in text.split("-") if step)


def controls(match: Snapshot[Table]) -> list[list[Control]]:
    table = match.view
    choices = [_call_button(match, call) for call in calls(table)]
    resign = button("Resign", control_id(match, "quit"))
    if not table.roll:
        return [[*choices, resign]]
    is_ready = is_whole(table.position, table.roll, table.draft)
    has_choice = len(plays(table.position, table.roll)) > 1
    confirm = button("Confirm", control_id(match, "move", packed(table.draft)), ButtonStyle.success, enabled=is_ready)
    undo = button("Undo", control_id(match, "undo"), enabled=bool(table.draft) and has_choice)
    type_ = button("Type", control_id(match, "type"), enabled=has_choice)
    return [*([one] for one in _menus(match)), [confirm, undo, type_], [*choices, resign]]


def _call_button(match: Snapshot[Table], call: ActionType) -> Control:
    table = match.view
    label, style = {
        "roll": ("Roll", ButtonStyle.primary),
        "double": (f"Double to {2 * table.cube}", ButtonStyle.secondary),
        "take": (f"Take at {2 * table.cube}", ButtonStyle.success),
        "beaver": (f"Beaver to {4 * table.cube}", ButtonStyle.primary),
        "drop": (f"Drop and lose {table.cube}", ButtonStyle.danger),
        "reroll": ("Reroll for free", ButtonStyle.secondary),
        "roll_over": ("Roll over my dice" if table.roll else "Roll over their dice", ButtonStyle.secondary),
        "concede": ("Concede", ButtonStyle.danger),
    }[call]
    return button(label, control_id(match, "do", call), style, emoji="🎲" if call == "roll" else None)


def _menus(match: Snapshot[Table]) -> list[Control]:
    table = match.view
    assert table.roll
    now, (parts, wholes) = after(table.position, table.draft), offers(table.position, table.roll, table.draft)
    menus: list[Control] = []
    for title, rests in (
        ("Play the rest" if table.draft else "Play the whole roll", wholes),
        ("Move one checker", parts),
    ):
        options = [Option(packed(table.draft + rest), written(now, rest), _detail(now, rest)) for rest in rests]
        for first in range(0, len(options), MAX_CHOICES):
            page = options[first : first + MAX_CHOICES]
            span = f": {page[0].label} … {page[-1].label}" if len(page) < len(options) else ""
            menus.append(menu(title + span, control_id(match, "pick", len(menus)), page))
    return menus


def _detail(now: Position, play: Play) -> str:
    hits = after(now, play).theirs[BAR] - now.theirs[BAR]
    return f"With {listed([str(step.die) for step in play])}" + (f" · hits {counted(hits, 'blot')}" if hits else "")
