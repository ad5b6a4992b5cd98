"""When the computer holds."""

from collections.abc import Mapping
from random import Random

from bot.games.pig.rules.state import Level, Table
from bot.games.pig.rules.strategy import Strategy

HOLD_AT = 20
WHIM = 1 / 3
"""How often the careless computer holds after a roll, whatever the scores."""


def holds(table: Table, strategies: Mapping[int, Strategy], rng: Random) -> bool:
    if not table.turn_total:
        return False
    match table.level:
        case Level.CARELESS:
            return rng.random() < WHIM
        case Level.HOLD_AT_20:
            return table.turn_total >= HOLD_AT
        case Level.OPTIMAL:
            opponent = table.seats[1 - table.turn]
            return strategies[table.dice].should_hold(table.current.score, opponent.score, table.turn_total)
