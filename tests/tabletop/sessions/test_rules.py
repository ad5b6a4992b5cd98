import pytest

from bot.tabletop.rules.abilities import Species
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.sessions.rules import Award, Goal, divide, with_gold_xp
from tests.scripted_dice import Script


@pytest.mark.parametrize(
    ("award", "share", "left_over"),
    [
        (Award(hit_dice=3), (100, 0), (0, 0)),
        (Award(goal=Goal.MINOR), (14, 0), (0, 0)),
        (Award(goal=Goal.MAJOR, each=True), (420, 0), (0, 0)),
        (Award(xp=10, gold=101), (3, 33), (1, 2)),
        (Award(xp=-10, gold=-101), (-3, -33), (-1, -2)),
    ],
)
def test_an_award_among_three(award, share, left_over):
    assert divide(award, 3, Script((100, 42)))[1:] == (share, left_over)


@pytest.mark.parametrize(("species", "gold", "xp"), [(Species.ELF, 50, 50), (Species.ELF, -50, 0), (None, 50, 0)])
def test_gold_gained_is_experience_in_tirae_alone(species, gold, xp):
    assert with_gold_xp(Sheet("", {}, species), divide(Award(gold=gold), 1, Script()).share) == (xp, gold)
