import pytest

from bot.core.errors import Refusal
from bot.dice import DiceError, roller
from bot.tabletop.rules.rolls import MAX_AMOUNT_DICE, amount


@pytest.mark.parametrize("expression", ["100x 1/7+1/7", "2x d6", "d6; d6"])
def test_several_rolls_are_refused_before_any_is_worked_out(expression, monkeypatch):
    monkeypatch.delattr(roller.Roller, "result")
    with pytest.raises(Refusal, match="one roll"):
        amount(expression, lambda sides: 1)


@pytest.mark.parametrize("expression", ["1001d6", "d6rr<6", "501d6"])
def test_an_amount_stops_at_its_limit_of_dice(expression):
    thrown = []
    with pytest.raises(DiceError, match="more than 1,000 dice"):
        amount(expression, lambda sides: thrown.append(sides) or 1, critical=True)
    assert len(thrown) <= MAX_AMOUNT_DICE


def test_a_faulty_amount_is_pointed_at():
    with pytest.raises(DiceError) as caught:
        amount("2d6 + * 3", lambda sides: 1)
    assert "2d6 + * 3" in caught.value.pointer()
