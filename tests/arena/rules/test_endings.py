"""How fights begin and end, and what they pay."""

from dataclasses import replace

import pytest

from bot.arena.rules.actions import Choose, Forfeit, Join, Lapse, Move, MoveKind, Pose, Ready, Withdraw
from bot.arena.rules.events import Posed
from bot.arena.rules.fighter import spend_points, starting_build
from bot.arena.rules.payout import bonus_points
from bot.arena.rules.state import EndingKind, Phase, Range
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import A_FIRST, ATTACK, PASS, RULES, TIE, A, B, C, ScriptedFight, cast, entrant

POINTS = {rank.name: rank.points for rank in RULES.ranks}


def paid(ring):
    """For each seat: net gold, result, bonus points, and whether the fighter must rest."""
    view = ring.view()
    return [
        (sum(payment.gold for payment in view.payments if payment.seat == seat), out.result, out.points, out.must_rest)
        for seat, out in enumerate(view.outcomes)
    ]


def knockout(winner="warrior", loser_points=0, **terms):
    ring = ScriptedFight(winner, entrant("warrior", hp=1, points=loser_points), **terms)
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 15, 1])
    return ring


def test_a_win_nets_40_gold_and_the_loser_rests():
    assert paid(knockout()) == [(40, "win", 4, False), (-10, "loss", 0, True)]


def test_sparring_pays_nothing():
    assert paid(knockout(ranked=False)) == [(0, "win", 0, False), (0, "loss", 0, False)]


@pytest.mark.parametrize(
    ("hp", "gap", "points"),
    [
        (1, 0, 1),
        (10, 0, 1),
        (11, 0, 2),
        (41, 0, 5),
        (81, 0, 5),
        (21, 1, 3),
        (21, -1, 3),
        (21, 2, 2),
        (21, -2, 4),
        (1, 2, 1),
    ],
)
def test_bonus_points(hp, gap, points):
    assert bonus_points(RULES, hp, gap) == points


@pytest.mark.parametrize(
    ("winner", "loser", "hp", "points"),
    [("Grand Master", "Master", 81, 5), ("Master", "Grand Master", 41, 5), ("Grand Master", "Master", 80, 4)],
)
def test_the_cap_comes_after_the_adjustment_for_rank(winner, loser, hp, points):
    assert paid(knockout(entrant("warrior", hp=hp, points=POINTS[winner]), POINTS[loser]))[0][2] == points


@pytest.mark.parametrize(
    ("rank", "may"), [("Grand Master", True), ("Journeyman", True), ("Apprentice", False), ("Champion", False)]
)
def test_whom_a_master_may_fight(rank, may):
    pair = entrant("warrior", points=POINTS["Master"]), entrant("warrior", points=POINTS[rank])
    assert ScriptedFight(*pair, ranked=False).fight.round == 1
    if may:
        assert ScriptedFight(*pair).fight.round == 1
    else:
        with pytest.raises(Refusal, match="more than 2 ranks apart"):
            ScriptedFight(*pair)


@pytest.mark.parametrize(
    ("points", "rank"),
    [(0, "Apprentice"), (4, "Apprentice"), (5, "Journeyman"), (50, "High Master"), (999, "Champion")],
)
def test_ranks(points, rank):
    assert RULES.rank_name(points) == rank


def test_four_points_never_buy_two_and_two():
    build = replace(starting_build(RULES, "mage"), unspent_points=4)
    with pytest.raises(Refusal, match="costs 6"):
        spend_points(RULES, build, 2, 2)
    assert spend_points(RULES, build, 2, 1) == replace(build, extra_hp=2, extra_sp=1, unspent_points=0)


@pytest.mark.parametrize(
    ("hp", "sp", "reason"), [(0, 1, "Warrior cannot buy spell points"), (-1, 1, "how many"), (0, 0, "how many")]
)
def test_points_buy_only_what_the_class_allows(hp, sp, reason):
    with pytest.raises(Refusal, match=reason):
        spend_points(RULES, replace(starting_build(RULES, "warrior"), unspent_points=4), hp, sp)


def test_when_both_fall_the_less_negative_takes_the_purse_without_points_and_fights_on():
    ring = ScriptedFight(entrant("warrior", hp=3), entrant("warrior", hp=3))
    ring.round(ATTACK, ATTACK, dice=[*TIE, 15, 5, 15, 3])
    assert paid(ring) == [(40, "win", 0, False), (-10, "loss", 0, True)]


def test_when_both_fall_equally_both_take_the_purse_and_both_rest():
    ring = ScriptedFight(entrant("warrior", hp=3), entrant("warrior", hp=4))
    ring.round(ATTACK, ATTACK, dice=[*TIE, 15, 6, 15, 5])
    assert paid(ring) == [(40, "draw", 0, True)] * 2


@pytest.mark.parametrize(("rounds_played", "net"), [(0, 0), (1, 0), (2, 40)])
def test_a_forfeit_before_round_3_only_returns_the_winners_fee(rounds_played, net):
    ring = ScriptedFight("warrior", "warrior")
    ring.idle(rounds_played)
    ring.do(Forfeit(B))
    assert paid(ring) == [(net, "win", 0, False), (-10, "loss", 0, True)]


def test_a_lapse_is_a_pass_and_three_in_a_row_forfeit():
    ring = ScriptedFight("warrior", "warrior")
    for lapses in (True, True, False, True, True):
        ring.do(Choose(A, PASS))
        ring.do(Lapse() if lapses else Choose(B, PASS), *TIE)
    assert (ring.fight.round, ring.b.lapses) == (6, 2)
    ring.do(Choose(A, PASS))
    ring.do(Lapse())
    assert (ring.fight.ending.how, paid(ring)[0]) == (EndingKind.FORFEIT, (40, "win", 0, False))


def test_if_all_lapse_three_times_the_fight_is_cancelled_and_refunded():
    ring = ScriptedFight("warrior", "warrior")
    ring.do(Lapse(), *TIE)
    ring.do(Lapse(), *TIE)
    ring.do(Lapse())
    assert (ring.fight.ending.how, paid(ring)) == (EndingKind.ABANDONED, [])
    assert [(one.reason, one.gold) for one in ring.view().payments] == [("fee", -10)] * 2 + [("refund", 10)] * 2


def test_a_fighter_with_no_move_does_not_lapse():
    ring = ScriptedFight("cleric", "mage")
    ring.round(cast("hold", 3), PASS, dice=[*A_FIRST, 15, 2])
    ring.do(Lapse(), 1)
    assert (ring.a.lapses, ring.b.lapses) == (1, 0)


@pytest.mark.parametrize(
    ("hp", "results"),
    [(11, [(40, "win"), (-10, "loss")]), (10, [(15, "draw"), (15, "draw")]), (9, [(-10, "loss"), (40, "win")])],
)
def test_after_50_rounds_the_larger_share_of_hit_points_wins_without_points(hp, results):
    ring = ScriptedFight(entrant("warrior", hp=20), entrant("warrior", hp=40))
    ring.a.hp, ring.b.hp = hp, 20
    ring.idle(49)
    assert ring.fight.ending is None
    ring.idle()
    assert paid(ring) == [(gold, result, 0, False) for gold, result in results]


def test_the_times_allowed():
    def seconds(ring):
        return ring.game.wait(ring.fight).seconds

    assert seconds(ScriptedFight("warrior", ready=False)) == 600
    assert seconds(ScriptedFight("warrior", "warrior", ready=False)) == 180
    assert seconds(ScriptedFight("warrior", "warrior")) == 60
    assert seconds(ScriptedFight("warrior", "warrior", roleplay_pace=True)) == 180


@pytest.mark.parametrize("action", [Withdraw(A), Withdraw(B), Lapse()])
def test_until_both_are_ready_a_fight_ends_for_free(action):
    ring = ScriptedFight("warrior", "warrior", ready=False)
    ring.do(Ready(A))
    ring.do(action)
    assert (ring.fight.phase, ring.view().payments, ring.view().outcomes) == (Phase.OVER, [], [])


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (Withdraw(A), "already started"),
        (Join(C, entrant("mage")), "already started"),
        (Join(A, entrant("mage")), "already in this fight"),
        (Choose(C, PASS), "not in this fight"),
        (Forfeit(C), "not in this fight"),
        (Pose(A, "x" * 301), "at most 300"),
    ],
)
def test_what_a_running_fight_refuses(action, reason):
    with pytest.raises(Refusal, match=reason):
        ScriptedFight("warrior", "warrior").do(action)


def test_a_choice_can_be_changed_until_all_are_in_and_a_pose_shows_only_then():
    ring = ScriptedFight("warrior", "warrior")
    step = ring.fight.step
    for action in (Choose(A, ATTACK), Pose(A, "bows"), Choose(A, PASS)):
        ring.do(action)
        assert (ring.fight.step, ring.events) == (step, [])
    ring.do(Choose(B, PASS), *TIE)
    assert (ring.fight.step, ring.events_of(Posed), ring.a.pose) == (step + 1, [Posed(0, "bows")], "")


def test_each_pair_has_its_own_range_and_the_last_side_standing_wins():
    ally = entrant("warrior", gold=10)
    ring = ScriptedFight(ally, ally, entrant("warrior", hp=4, gold=10), melee=False, sides=[0, 0, 1])
    ring.round(Move(MoveKind.ADVANCE), PASS, Move(MoveKind.PASS), dice=[3, 2, 1])
    assert (ring.fight.ranges[0][2], ring.fight.ranges[1][2]) == (Range.MELEE, Range.MISSILE)
    with pytest.raises(Refusal, match="Aim at an opponent"):
        ring.do(Choose(A, Move(MoveKind.ATTACK, target=1)))
    ring.round(ATTACK, ATTACK, PASS, dice=[3, 2, 1, 15, (10, 2), 15, (6, 2)])
    assert [line[1] for line in paid(ring)] == ["win", "win", "loss"]


def test_a_round_lost_to_a_fumble_does_not_win_a_fight_that_both_have_left():
    ring = ScriptedFight("warrior", "warrior")
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 1])
    ring.do(Lapse(), 1)
    ring.do(Lapse(), *TIE)
    ring.do(Lapse())
    assert ring.fight.ending.how is EndingKind.ABANDONED


def test_two_who_reach_their_third_lapse_together_abandon_the_fight_whoever_left_first():
    ring = ScriptedFight("warrior", "warrior")
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 1])
    ring.round(None, PASS, dice=[1])
    ring.do(Lapse(), *TIE)
    ring.do(Lapse(), *TIE)
    ring.do(Lapse())
    assert (ring.fight.ending.how, ring.fight.round) == (EndingKind.ABANDONED, 5)
