"""Initiative, range, attacks, criticals and fumbles."""

import pytest

from bot.arena.rules import events as ev
from bot.arena.rules.actions import Choose
from bot.arena.rules.state import Range
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import (
    A_FIRST,
    ADVANCE,
    ATTACK,
    B_FIRST,
    COUNT_MISSILES,
    COUNT_SP,
    PASS,
    RETREAT,
    TIE,
    A,
    B,
    ScriptedFight,
    cast,
    entrant,
)


@pytest.mark.parametrize(("face", "damage", "left"), [(8, [(10, 7)], 28), (7, [], 35)])
def test_a_d20_at_or_above_the_score_hits_for_the_weapons_die(face, damage, left):
    ring = ScriptedFight("warrior", "warrior")
    ring.round(ATTACK, PASS, dice=[*A_FIRST, (20, face), *damage])
    assert ring.b.hp == left


def test_initiative_is_the_die_of_the_class():
    ring = ScriptedFight("thief", "warrior")
    ring.round(PASS, PASS, dice=[(10, 9), (6, 6)])
    assert [event.seat for event in ring.events_of(ev.Passed)] == [0, 1]


def test_one_who_fell_earlier_in_the_round_does_not_act():
    ring = ScriptedFight(entrant("warrior", hp=5), "warrior")
    ring.round(ATTACK, ATTACK, dice=[*B_FIRST, 15, 5])
    assert (ring.a.hp, ring.b.hp, ring.fight.ending.sides) == (0, 35, (1,))


def test_in_a_tie_a_fighter_who_falls_still_strikes():
    ring = ScriptedFight("warrior", entrant("warrior", hp=5))
    ring.round(ATTACK, ATTACK, dice=[*TIE, 15, 9, 15, 4])
    assert (ring.a.hp, ring.b.hp, ring.fight.ending.sides) == (31, -4, (0,))


def test_a_natural_20_multiplies_by_the_crit_factor_and_a_19_does_not():
    ring = ScriptedFight("warrior", "warrior")
    ring.round(ATTACK, ATTACK, dice=[*A_FIRST, 20, 7, 19, 7])
    assert (ring.a.hp, ring.b.hp) == (28, 21)


def test_a_natural_20_hits_whatever_the_score():
    ring = ScriptedFight(entrant("warrior", to_hit=24), "warrior")
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 20, 1])
    assert ring.b.hp == 33


def test_a_thief_crits_on_19_and_each_attack_die_crits_by_itself():
    ring = ScriptedFight("thief", "warrior")
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 19, 18, 4, 2])
    assert ring.b.hp == 35 - 4 * 3 - 2


def test_a_1_on_any_die_fails_the_whole_attack_and_spends_the_missiles():
    ring = ScriptedFight("ranger", "warrior", melee=False)
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 20, 1])
    assert (ring.b.hp, ring.a.missiles) == (35, 38)


def test_a_fumble_loses_the_next_round_and_is_not_waited_for():
    ring = ScriptedFight("warrior", "warrior")
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 1])
    with pytest.raises(Refusal, match="recovering"):
        ring.do(Choose(A, ATTACK))
    ring.round(None, ATTACK, dice=[2, 10, 3])
    assert (ring.a.hp, ring.awaited) == (32, [A, B])


def test_when_both_fumble_the_lost_round_passes_by_itself():
    ring = ScriptedFight("warrior", "warrior")
    ring.round(ATTACK, ATTACK, dice=[*TIE, 1, 1])
    assert (ring.fight.round, ring.awaited) == (3, [A, B])
    assert [event.round for event in ring.fight.story if isinstance(event, ev.RoundBegan)] == [1, 2]


def test_a_fumble_does_not_add_to_a_round_lost_to_freeze():
    ring = ScriptedFight("warrior", "mage")
    ring.round(ATTACK, cast("freeze"), dice=[*A_FIRST, 1, 15, 2, 3])
    ring.round(None, PASS, dice=[1])
    assert (ring.fight.round, ring.awaited) == (3, [A, B])


def test_fights_start_at_missile_range_unless_a_condition_says_melee():
    assert ScriptedFight("warrior", "warrior", melee=False).fight.ranges[0][1] is Range.MISSILE
    assert ScriptedFight("warrior", "warrior", melee=True).fight.ranges[0][1] is Range.MELEE


@pytest.mark.parametrize(("initiative", "weapon"), [(A_FIRST, "broad_sword"), (B_FIRST, "javelin"), (TIE, "javelin")])
def test_an_attack_uses_the_weapon_for_the_range_at_its_initiative(initiative, weapon):
    ring = ScriptedFight("warrior", "warrior", melee=False)
    ring.round(ADVANCE, ATTACK, dice=[*initiative, 2])
    assert ring.events_of(ev.Attacked)[0].weapon == weapon
    assert ring.fight.ranges[1][0] is Range.MELEE


@pytest.mark.parametrize(("initiative", "wasted"), [(A_FIRST, [False, True]), (TIE, [False, False])])
def test_only_a_redundant_step_is_wasted(initiative, wasted):
    ring = ScriptedFight("warrior", "warrior")
    ring.round(RETREAT, RETREAT, dice=initiative)
    assert [step.wasted for step in ring.events_of(ev.Stepped)] == wasted
    assert ring.fight.ranges[0][1] is Range.MISSILE


@pytest.mark.parametrize(("melee", "move"), [(True, ADVANCE), (False, RETREAT)])
def test_a_step_to_the_present_range_is_refused(melee, move):
    with pytest.raises(Refusal, match="already at"):
        ScriptedFight("warrior", "warrior", melee=melee).do(Choose(A, move))


def test_two_shots_of_d6_roll_two_d20_and_a_d6_for_each_hit():
    ring = ScriptedFight("ranger", "warrior", melee=False)
    ring.round(ATTACK, PASS, dice=[*A_FIRST, (20, 13), (20, 9), (6, 5), (6, 2)])
    assert ring.b.hp == 28


def test_a_weapon_with_two_damage_dice_rolls_both_for_one_hit():
    ring = ScriptedFight("cleric", "warrior")
    ring.round(ATTACK, PASS, dice=[*A_FIRST, (20, 13), (4, 4), (4, 3)])
    assert ring.b.hp == 28


@pytest.mark.parametrize(
    ("class_key", "brought"), [("druid", 30), ("ranger", 40), ("ranger_cleric", 40), ("warrior", 6)]
)
def test_only_rangers_bring_more_than_30_missiles(class_key, brought):
    assert ScriptedFight(class_key, "warrior").a.missiles == brought


def test_the_last_missile_is_fired_alone_and_then_attack_is_refused_with_the_reason():
    ring = ScriptedFight(entrant("ranger", missiles=1), "warrior", melee=False)
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 2])
    with pytest.raises(Refusal, match="Long Bow has no missiles left"):
        ring.do(Choose(A, ATTACK))


def test_an_attack_fails_if_the_foe_retreats_and_there_are_no_missiles():
    ring = ScriptedFight(entrant("warrior", missiles=0), "warrior")
    ring.round(ATTACK, RETREAT, dice=B_FIRST)
    assert (ring.events_of(ev.Attacked)[0].swings, ring.a.missiles) == ((), 0)


def test_counts_are_free_and_private_except_in_a_classic_fight():
    ring = ScriptedFight("mage", "warrior")
    assert (ring.view(A).own.sp, ring.view(A).own.missiles) == (24, 30)
    with pytest.raises(Refusal, match="only in classic"):
        ring.do(Choose(A, COUNT_MISSILES))
    classic = ScriptedFight("mage", "warrior", classic=True).view(A).own
    assert (classic.sp, classic.missiles) == (None, None)


def test_counting_missiles_always_works():
    ring = ScriptedFight("mage", "warrior", classic=True)
    ring.round(COUNT_MISSILES, ATTACK, dice=[*B_FIRST, 15, 1])
    assert ring.view(A).own.tally.number == 30
    assert ring.view(B).own.tally is None


@pytest.mark.parametrize(("face", "count"), [(6, 24), (5, None)])
def test_counting_spell_points_needs_a_cast_roll(face, count):
    ring = ScriptedFight("mage", "warrior", classic=True)
    ring.round(COUNT_SP, PASS, dice=[*A_FIRST, face])
    assert (ring.a.tally and ring.a.tally.number, ring.a.sp) == (count, 24)


def test_counting_spell_points_can_be_disrupted():
    ring = ScriptedFight("mage", "warrior", classic=True)
    ring.round(COUNT_SP, ATTACK, dice=[*B_FIRST, 15, 1, 2])
    assert ring.a.tally is None
    assert [event.seat for event in ring.events_of(ev.Attacked)] == [1, 0]
