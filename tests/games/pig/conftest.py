import pytest

from bot.games.pig import solve


@pytest.fixture(scope="session")
def strategies():
    return {dice: solve(dice) for dice in (1, 2)}
