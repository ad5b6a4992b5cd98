"""How the dice treated each player. Unlike a win chance, this can be told for a table of any size."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.games.pig.rules.scoring import points, roll_odds
from bot.games.pig.rules.state import Event, Rolled, Table


class Tally(NamedTuple):
    rolls: int
    busts: int
    expected_busts: float


def tallies(table: Table, events: Sequence[Event]) -> list[Tally]:
    """By seat."""

    def of(player: int) -> Tally:
        gains = [points(event.faces) for event in events if isinstance(event, Rolled) and event.player == player]
        return Tally(len(gains), gains.count(None), len(gains) * roll_odds(table.dice).bust)

    return [of(seat.player) for seat in table.seats]
