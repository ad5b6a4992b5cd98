"""Teams and free-for-alls: seats, targets, ranges and pay."""

from collections import Counter

import pytest

from bot.arena.rules.actions import Choose, Forfeit, Join, Lapse, Move, MoveKind, Start, Withdraw
from bot.arena.rules.state import Ending, EndingKind, Fight, Phase, Range, Terms
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import PASS, A, B, C, ScriptedFight, entrant

D = 4
WARRIOR, FRAIL = entrant("warrior", gold=10), entrant("warrior", gold=10, hp=1)


def forming(joined, **terms):
    ring = ScriptedFight(ready=False)
    ring.fight = Fight(Terms(**terms))
    for player in range(1, joined + 1):
        ring.do(Join(player, WARRIOR))
    return ring


def at(seat, kind=MoveKind.ATTACK):
    return Move(kind, target=seat)


def seating(ring):
    return [(one.player, one.seat, one.side) for one in ring.fight.combatants]


def net(ring):
    gold = Counter()
    for payment in ring.view().payments:
        gold[payment.seat] += payment.gold
    return list(gold.values())


def test_teams_fill_evenly_unless_a_side_is_chosen_and_a_full_one_is_refused():
    assert [side for *_, side in seating(forming(6, seats=6, teams=3))] == [0, 1, 2, 0, 1, 2]
    ring = forming(1, seats=4, teams=2)
    ring.do(Join(B, WARRIOR, side=0))
    for side in (0, 2):
        with pytest.raises(Refusal, match="team is full"):
            ring.do(Join(C, WARRIOR, side=side))


@pytest.mark.parametrize(("teams", "side"), [(0, 1), (2, 0)])
def test_a_forming_group_goes_on_without_anyone_but_its_founder(teams, side):
    ring = forming(3, seats=4, teams=teams)
    ring.do(Withdraw(B))
    assert (ring.fight.phase, seating(ring)) == (Phase.CHALLENGE, [(A, 0, 0), (C, 1, side)])
    ring.do(Withdraw(A))
    assert ring.fight.ending == Ending(EndingKind.WITHDRAWN, by=A)


def test_the_founder_can_start_a_free_for_all_of_three_early():
    ring = forming(3, seats=6)
    for other, player in [(ring, B), (forming(2, seats=6), A), (forming(3, seats=4, teams=2), A)]:
        with pytest.raises(Refusal, match="Only"):
            other.do(Start(player))
    ring.do(Start(A))
    assert (ring.fight.phase, ring.fight.terms.seats) == (Phase.ANNOUNCED, 3)


def test_the_fee_cannot_be_borrowed_and_every_pair_must_be_near_in_rank():
    with pytest.raises(Refusal, match="cannot be borrowed"):
        forming(1, seats=3).do(Join(B, entrant("warrior", gold=9)))
    forming(1, seats=3, ranked=False).do(Join(B, entrant("warrior")))
    with pytest.raises(Refusal, match="ranks apart"):
        ScriptedFight(*(entrant("warrior", gold=10, points=points) for points in (15, 0, 30)))


def test_a_move_hits_its_target_and_only_opponents_are_offered():
    ring = ScriptedFight(*[WARRIOR] * 4, teams=2)
    assert {choice.move.target for choice in ring.game.legal(ring.fight, A)} == {1, 3, None}
    ring.round(at(3), at(2), PASS, PASS, dice=[4, 3, 2, 1, 15, 7, 15, 2])
    assert [one.hp for one in ring.fight.combatants] == [35, 35, 33, 28]


def test_a_step_changes_the_range_of_one_pair_and_the_weapon_follows_it():
    ring = ScriptedFight(*[WARRIOR] * 3, melee=False)
    ring.round(at(2, MoveKind.ADVANCE), at(0), at(0), dice=[3, 2, 1, 15, (6, 1), 15, (10, 1)])
    ranges = ring.fight.ranges
    assert [(a, b) for a in range(3) for b in range(3) if ranges[a][b] is Range.MELEE] == [(0, 2), (2, 0)]


def test_a_blow_at_one_who_has_fallen_goes_to_the_next_and_the_fallen_are_not_waited_for():
    ring = ScriptedFight(WARRIOR, WARRIOR, FRAIL)
    ring.round(at(2), at(2), at(0), dice=[3, 2, 1, 15, 5, 15, 4])
    assert ([one.hp for one in ring.fight.combatants], ring.awaited) == ([31, 35, -4], [A, B])
    with pytest.raises(Refusal, match="still standing"):
        ring.do(Choose(A, at(2)))


def test_the_last_one_standing_takes_the_fees_and_no_points_and_nobody_rests():
    ring = ScriptedFight(WARRIOR, FRAIL, FRAIL)
    ring.round(at(1), at(2), PASS, dice=[2, 3, 1, 15, 1, 15, 1])
    assert net(ring) == [20, -10, -10]
    assert {(outcome.points, outcome.must_rest) for outcome in ring.view().outcomes} == {(0, False)}


def test_a_team_shares_the_fees_with_its_fallen():
    ring = ScriptedFight(WARRIOR, FRAIL, FRAIL, FRAIL, teams=2)
    ring.round(at(1), at(2), PASS, PASS, dice=[3, 4, 2, 1, 15, 1, 15, 1])
    ring.round(at(3), None, None, PASS, dice=[2, 1, 15, 1])
    assert net(ring) == [10, -10, 10, -10]


def test_a_forfeit_takes_out_one_fighter_and_the_round_goes_on():
    ring = ScriptedFight(*[WARRIOR] * 3)
    ring.do(Choose(A, at(2)))
    ring.do(Choose(B, PASS))
    ring.do(Forfeit(C), 2, 1, 15, 6)
    assert (ring.fight.round, ring.b.hp, ring.awaited) == (2, 29, [A, B])


def test_a_draw_shares_the_fees_and_the_odd_coin_stays_with_the_arena():
    ring = ScriptedFight(*[WARRIOR] * 4)
    ring.do(Forfeit(D))
    ring.idle(50)
    assert net(ring) == [3, 3, 3, -10]


def test_a_group_that_all_have_left_is_refunded():
    ring = ScriptedFight(*[WARRIOR] * 3)
    for faces in ([1, 1, 1], [1, 1, 1], []):
        ring.do(Lapse(), *faces)
    assert (ring.fight.ending.how, net(ring)) == (EndingKind.ABANDONED, [0, 0, 0])
