from dataclasses import replace

import pytest

from bot.core.errors import Refusal
from bot.games.wheel.rules import MAX_PLEDGES, Action, Ending, Member, Owed, Pledge, Wheel, WheelState
from tests.scripted_dice import Script

GAME = Wheel()
HOST, ADA, BEN = Member(1, "Host"), Member(2, "Ada"), Member(3, "Ben")
EMPTY = WheelState(HOST, ("Pie", "Song", "Ice"), minimum=30, days=7)


def after(wheel, *actions):
    for action in actions:
        wheel, _ = GAME.apply(wheel, action, Script())
    return wheel


def pledge(member, forfeit, amount):
    return Action("pledge", member, forfeit=forfeit, amount=amount)


SHORT = after(EMPTY, Action("volunteer", BEN), pledge(ADA, 0, 20), pledge(ADA, 1, 4))
READY = after(SHORT, pledge(HOST, 1, 6))


@pytest.mark.parametrize(("face", "owed"), [(1, [("Ada", 20)]), (2, [("Host", 6), ("Ada", 4)]), (3, [])])
def test_only_the_pledges_on_the_forfeit_that_comes_up_are_owed(face, owed):
    [spin] = GAME.legal(READY, BEN.id)
    wheel, [spun] = GAME.apply(READY, spin, Script((3, face)))
    assert spun.owed == tuple(Owed(*one) for one in owed)
    assert (wheel.came_up, GAME.wait(wheel), GAME.step(wheel)) == (face - 1, None, 1)


def test_a_pledge_is_replaced_withdrawn_or_struck_and_never_added_twice():
    assert after(READY, pledge(ADA, 0, 20)) == READY
    assert after(READY, pledge(ADA, 0, 5)).total == 15
    assert after(READY, pledge(ADA, 0, 0)).by(ADA.id) == [Pledge(ADA, 1, 4)]
    for action in (Action("withdraw", ADA, target=HOST.id), Action("strike", HOST, target=ADA.id)):
        assert after(READY, action).pledges == (Pledge(HOST, 1, 6),)


def test_reaching_the_minimum_calls_the_volunteer_once():
    assert READY.page == READY.calling_page == SHORT.page + 1
    assert after(READY, pledge(HOST, 1, 0), pledge(HOST, 1, 9)).page == READY.page


def test_who_may_free_the_volunteers_place_or_call_it_off():
    for member, moderates in ((BEN, False), (HOST, False), (ADA, True)):
        assert after(READY, Action("step_down", member, moderates)) == replace(READY, volunteer=None)
    assert after(READY, Action("call_off", ADA, moderates=True)).ending is Ending.CALLED_OFF


def test_a_full_wheel_takes_changes_but_no_new_pledge():
    full = replace(EMPTY, pledges=tuple(Pledge(Member(number, "M"), 0, 1) for number in range(MAX_PLEDGES)))
    assert after(full, pledge(ADA, 0, 2)).total == MAX_PLEDGES + 1
    with pytest.raises(Refusal, match="full"):
        after(full, pledge(ADA, 1, 2))


@pytest.mark.parametrize(
    ("wheel", "action", "words"),
    [
        (SHORT, Action("spin", BEN), "6 short"),
        (after(READY, Action("withdraw", ADA)), Action("spin", BEN), "24 short"),
        (READY, Action("spin", HOST, moderates=True), "Only the volunteer"),
        (READY, Action("volunteer", ADA), "Ben has already"),
        (replace(EMPTY, invited=BEN.id), Action("volunteer", ADA), "someone else"),
        (READY, Action("step_down", ADA), "Only the volunteer"),
        (READY, Action("call_off", BEN), "Only the organiser"),
        (READY, Action("strike", BEN, target=ADA.id), "Only the organiser"),
        (READY, Action("withdraw", BEN), "already gone"),
        (EMPTY, Action("step_down", HOST), "already free"),
        (READY, pledge(ADA, 3, 1), "one of the forfeits"),
        (READY, pledge(ADA, 0, -1), "from 1 to"),
        (after(READY, GAME.timeout(READY)), Action("spin", BEN), "has closed"),
    ],
)
def test_refusals(wheel, action, words):
    with pytest.raises(Refusal, match=words):
        after(wheel, action)
