"""A member's running games, each with a link to its board."""

from discord.ui import Button

from bot.games.backgammon.rules.state import Table
from bot.matches.presenter import Snapshot
from cogs.core.cards import Card, Colour, Control
from cogs.core.text import clip, listed
from cogs.matches.play import board_link

_MAX_SHOWN = 10


def games_card(games: list[Snapshot[Table]], player: int) -> Card:
    """Those that wait for the member come first."""
    games = sorted(games, key=lambda game: not _waits_for(game.view, player))
    more = f"And {len(games) - _MAX_SHOWN} more." if games[_MAX_SHOWN:] else ""
    rows = [[_link(game, player)] for game in games[:_MAX_SHOWN]]
    return Card("Each button leads to a board.", "Your games of backgammon", Colour.INFO, more, rows)


def _waits_for(table: Table, player: int) -> bool:
    return table.seats[table.decider].player == player


def _link(game: Snapshot[Table], player: int) -> Control:
    others = listed([seat.name for seat in game.view.seats if seat.player != player])
    label = f"{'Your turn' if _waits_for(game.view, player) else 'Waiting'}: with {others}"
    [board] = board_link(game)
    assert isinstance(board, Button)
    board.label = clip(label, 80)
    return board
