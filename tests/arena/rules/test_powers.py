"""The effects that powers are made of, might, weapon traits and levelling."""

from dataclasses import replace

import pytest

from bot.arena.rules import events as ev
from bot.arena.rules.actions import Choose
from bot.arena.rules.fighter import Entrant, starting_build, stats_of
from bot.arena.rules.gear import after_fight
from bot.arena.rules.state import Range
from bot.arena.rulesets.parser import parse
from bot.core.errors import Refusal
from tests.arena.rules.edits import edited
from tests.arena.rules.scripted_fight import A_FIRST, ATTACK, B_FIRST, PASS, TIE, A, ScriptedFight, cast, entrant, use

SPECS = """
charge = { name = "Charge", step = "advance", strike = {} }
shot = { name = "Parting Shot", step = "retreat", strike = {} }
smash = { name = "Smash", strike = { multiply = 2, to_hit = 2 }, initiative = -3, rank = 3 }
venom = { name = "Venom", strike = {}, inflict = "hail", rounds = 2 }
parry = { name = "Parry", initiative = 20, gain = "parrying" }
focus = { name = "Focus", initiative = 20, gain = "focused" }
shelter = { name = "Shelter", ends = ["hail"] }
dispel = { name = "Dispel", strips = ["armor"] }"""
STATUSES = """
parrying = { name = "Parrying", evasion = 4, backlash = "d8" }
focused = { name = "Focused", steady = true, delayed = true }"""
WEAPONS = '\npick = { name = "Pick", damage = "d6", to_hit = -2, initiative = 2, pierces = true, rank = 3 }'
RULES = parse(
    edited(
        ("[specs]", f"[specs]{SPECS}"),
        ("[statuses]", f"[statuses]{STATUSES}"),
        ("[weapons]", f"[weapons]{WEAPONS}"),
        ("[classes.warrior]", '[classes.warrior]\nmight = [100, 110, 150]\npowers = ["charge", "charge", "smash"]'),
    )
)
HITS, MISSES, CASTS = 15, 2, 15


def fighter(class_key, *specs, **changes):
    return entrant(class_key, rules=RULES, specs=specs, **changes)


def ring_of(one, other="warrior", **terms):
    return ScriptedFight(one, other, rules=RULES, **terms)


def test_a_charge_closes_in_and_strikes_with_the_melee_weapon():
    ring = ring_of("warrior", melee=False)
    ring.round(use("charge"), ATTACK, dice=[*A_FIRST, HITS, (10, 9), HITS, (10, 4)])
    assert (ring.a.hp, ring.b.hp, ring.fight.ranges[0][1], ring.a.missiles) == (31, 26, Range.MELEE, 6)


def test_a_strike_at_range_needs_a_missile():
    with pytest.raises(Refusal, match="no missiles left"):
        ring_of(fighter("warrior", "shot", missiles=0)).do(Choose(A, use("shot")))


def test_a_strike_has_its_own_score_multiplier_and_speed():
    ring = ring_of(fighter("warrior", "smash"))
    ring.round(use("smash"), ATTACK, dice=[6, 4, MISSES, 10, 7])
    assert [(attack.seat, attack.needed) for attack in ring.events_of(ev.Attacked)] == [(1, 8), (0, 10)]
    assert ring.b.hp == 35 - 14


@pytest.mark.parametrize(("rolls", "hp"), [([HITS, 5, 2], 35 - 5 - 3), ([MISSES], 35)])
def test_the_effects_of_a_strike_need_a_hit(rolls, hp):
    ring = ring_of(fighter("warrior", "venom"))
    ring.round(use("venom"), PASS, dice=[*A_FIRST, *rolls])
    assert ring.b.hp == hp


def test_a_status_that_forbids_a_step_forbids_a_charge_at_once_and_later():
    ring = ring_of("warrior", fighter("warrior", "net"), melee=False)
    ring.round(use("charge"), use("net"), dice=[*B_FIRST, 2])
    assert (ring.events_of(ev.Stopped), ring.a.specs.count("charge")) == ([ev.Stopped(0, "netted")], 2)
    assert use("charge") not in ring.view(A).own.moves
    with pytest.raises(Refusal, match="netted and cannot advance"):
        ring.do(Choose(A, use("charge")))


@pytest.mark.parametrize(("rolls", "hps"), [([11, (8, 5)], (35, 30)), ([12, 3, (8, 5)], (32, 30))])
def test_a_parry_goes_first_and_punishes_an_attack_hit_or_miss(rolls, hps):
    ring = ring_of(fighter("warrior", "parry"))
    ring.round(use("parry"), ATTACK, dice=[*B_FIRST, *rolls])
    assert (ring.a.hp, ring.b.hp) == hps
    assert not ring.a.lasting


def test_a_parry_is_wasted_on_a_spell():
    ring = ring_of(fighter("warrior", "parry"), "mage")
    ring.round(use("parry"), cast("fireball"), dice=[*TIE, CASTS, 2, 3, 4])
    assert (ring.a.hp, ring.b.hp, "parry" in ring.a.specs) == (28, 27, False)


def test_a_steady_caster_is_not_disrupted():
    ring = ring_of(fighter("mage", "focus"))
    ring.round(use("focus"), PASS, dice=TIE)
    ring.round(cast("fireball"), ATTACK, dice=[*B_FIRST, HITS, 1, CASTS, 2, 3, 4])
    assert ring.b.hp == 28


def test_statuses_can_be_ended_and_stripped():
    ring = ring_of(fighter("druid_mage"), fighter("warrior", "shelter", "dispel"))
    ring.round(cast("armor"), PASS, dice=[*A_FIRST, CASTS])
    ring.round(cast("hail_storm"), use("dispel"), dice=[*A_FIRST, CASTS, 1])
    assert not ring.a.lasting
    ring.round(PASS, use("shelter"), dice=TIE)
    assert (ring.b.lasting, ring.b.hp) == ((), 33)


def test_spell_points_are_restored_up_to_the_most():
    ring = ring_of(fighter("mage", "mana_potion"))
    ring.round(cast("armor"), PASS, dice=[*A_FIRST, CASTS])
    ring.round(use("mana_potion"), PASS, dice=TIE)
    assert (ring.a.sp, ring.view().fighters[0].spending.sp) == (24, 0)


def test_a_weapon_can_be_quick_accurate_and_piercing():
    ring = ring_of(fighter("warrior", melee="pick"), "mage")
    ring.round(PASS, cast("armor"), dice=[*TIE, CASTS])
    ring.round(ATTACK, cast("fireball", backup=PASS), dice=[2, 3, 6, 5])
    assert (ring.b.hp, len(ring.events_of(ev.Disrupted))) == (22, 1)


def test_might_scales_a_fighters_damage_armor_and_healing():
    ring = ring_of(fighter("warrior", might=150), fighter("mage", "healing_potion", might=200))
    ring.round(ATTACK, cast("armor"), dice=[*B_FIRST, CASTS, 20, 7])
    assert ring.b.hp == 27 - (7 * 2 * 1.5 - 2 * 2)
    ring.round(PASS, use("healing_potion"), dice=[*TIE, 1, 2])
    assert ring.b.hp == 10 + (1 + 2 + 2) * 2


def test_ongoing_damage_has_the_might_of_whoever_caused_it():
    ring = ring_of(fighter("druid", might=250))
    ring.round(cast("hail_storm"), PASS, dice=[*A_FIRST, CASTS, 2])
    assert ring.b.hp == 35 - 7


@pytest.mark.parametrize(("points", "might", "powers"), [(4, 100, 2), (5, 110, 2), (15, 150, 3), (105, 150, 3)])
def test_might_and_powers_come_with_rank(points, might, powers):
    stats = fighter("warrior", points=points).stats
    assert (stats.might, len(stats.powers)) == (might, powers)


def test_powers_come_back_after_a_fight_and_items_do_not():
    build = replace(starting_build(RULES, "warrior"), specs=("charge", "healing_potion"))
    ring = ring_of(fighter("warrior", *build.specs))
    ring.round(use("charge"), PASS, dice=[*TIE, MISSES])
    ring.round(use("healing_potion"), PASS, dice=[*TIE, 1, 1])
    assert after_fight(RULES, build, ring.a, 0).specs == ("charge",)


@pytest.mark.parametrize(("levelled", "expected"), [(True, (41, 110, "broad_sword", 3)), (False, (65, 150, "pick", 5))])
def test_levelled_sparring_brings_the_higher_fighter_down(levelled, expected):
    build = replace(starting_build(RULES, "warrior"), melee="pick", specs=("smash", "net"), extra_hp=30)
    master = Entrant(stats_of(RULES, "Master", build, 30), build.specs)
    ring = ring_of(master, fighter("mage", points=6), ranked=False, levelled=levelled)
    assert (ring.a.hp, ring.a.stats.might, ring.a.stats.melee, len(ring.a.specs)) == expected
    assert ring.b.stats == fighter("mage", points=6).stats
