"""Casting, saves, disruption, durations and specs."""

import pytest

from bot.arena.rules import events as ev
from bot.arena.rules.actions import Choose
from bot.arena.rules.state import EndingKind
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import (
    A_FIRST,
    ADVANCE,
    ATTACK,
    B_FIRST,
    COUNT_MISSILES,
    PASS,
    TIE,
    A,
    B,
    ScriptedFight,
    cast,
    entrant,
    use,
)

CASTS, NO_SAVE, SAVES, HITS = 15, 2, 18, 15


def spans(combatant):
    return [(lasting.status, lasting.first_round, lasting.last_round) for lasting in combatant.lasting]


@pytest.mark.parametrize(
    ("rolls", "hp", "sp"), [([6, NO_SAVE, 3, 4], 28, 21), ([5], 35, 21), ([20, NO_SAVE, 3, 4], 28, 24)]
)
def test_points_are_spent_even_on_a_fizzle_and_come_back_on_a_natural_20(rolls, hp, sp):
    ring = ScriptedFight("mage", "warrior", melee=False)
    ring.round(cast("fireball"), PASS, dice=[*A_FIRST, *rolls])
    assert (ring.b.hp, ring.a.sp) == (hp, sp)


def test_a_critfizzle_costs_the_points_and_the_next_round():
    ring = ScriptedFight("mage", "warrior")
    ring.round(cast("fireball"), PASS, dice=[*A_FIRST, 1])
    assert (ring.a.sp, ring.awaited) == (21, [B])


@pytest.mark.parametrize(
    ("caster", "move", "reason"),
    [
        (entrant("mage", sp=5), cast("fireball", 2), "6 spell points up front"),
        ("mage", cast("fireball", 3), "that many points"),
        ("mage", cast("fireball", 0), "that many points"),
        ("mage", cast("hold"), "do not know"),
        ("warrior", cast("fireball"), "no spells"),
        ("mage", cast("void"), "down to 13 hit points"),
        ("mage", cast("armor", backup=cast("armor")), "A backup move is"),
        ("mage", cast("armor", backup=ADVANCE), "A backup move is"),
        ("mage", cast("armor", backup=use("net")), "do not have"),
        ("mage", cast("armor", backup=COUNT_MISSILES), "only in classic"),
        ("warrior", use("talisman_of_free_move"), "works by itself"),
    ],
)
def test_an_impossible_move_is_refused_with_the_reason(caster, move, reason):
    with pytest.raises(Refusal, match=reason):
        ScriptedFight(caster, "warrior").do(Choose(A, move))


def test_more_points_buy_more_dice():
    ring = ScriptedFight("mage", "warrior")
    ring.round(cast("fireball", 2), PASS, dice=[*A_FIRST, CASTS, NO_SAVE, 1, 2, 3, 4])
    assert (ring.b.hp, ring.a.sp) == (25, 18)


@pytest.mark.parametrize(("save", "hp"), [(13, 32), (12, 28)])
def test_a_save_at_the_score_halves_and_rounds_down(save, hp):
    ring = ScriptedFight("mage", "warrior")
    ring.round(cast("fireball"), PASS, dice=[*A_FIRST, CASTS, save, 3, 4])
    assert ring.b.hp == hp


def test_a_save_negates_hold():
    ring = ScriptedFight("cleric", "mage")
    ring.round(cast("hold"), PASS, dice=[*A_FIRST, CASTS, SAVES])
    assert (spans(ring.b), ring.a.sp) == ([], 13)


@pytest.mark.parametrize(("save", "hps"), [(NO_SAVE, (13, 25)), (SAVES, (3, 35))])
def test_void_is_a_wounded_mages_gamble(save, hps):
    ring = ScriptedFight("mage", "warrior")
    ring.a.hp = 13
    ring.round(cast("void"), PASS, dice=[*A_FIRST, CASTS, save, 2, 2, 2, 2, 2])
    assert (ring.a.hp, ring.b.hp) == hps


def test_damage_is_added_multiplied_subtracted_and_divided_in_that_order():
    ring = ScriptedFight("paladin", "druid_mage")
    ring.round(cast("bless"), cast("armor"), dice=[*TIE, CASTS, CASTS])
    ring.round(PASS, cast("rockskin"), dice=[*TIE, CASTS])
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 20, 7])
    assert 28 - ring.b.hp == ((7 + 2) * 2 - 2) // 2 == 8


def test_damage_never_goes_below_zero_but_the_hit_still_disrupts():
    ring = ScriptedFight("warrior", "mage")
    ring.round(PASS, cast("armor"), dice=[*TIE, CASTS])
    ring.round(ATTACK, cast("fireball", backup=PASS), dice=[*A_FIRST, HITS, 1])
    assert (ring.b.hp, len(ring.events_of(ev.Disrupted))) == (27, 1)


def test_armor_does_not_stop_spells():
    ring = ScriptedFight("mage", "mage")
    ring.round(cast("fireball"), cast("armor"), dice=[*B_FIRST, CASTS, CASTS, NO_SAVE, 3, 4])
    assert ring.b.hp == 20


@pytest.mark.parametrize(
    ("initiative", "rolls", "hp"), [(B_FIRST, [CASTS, 4, HITS, 10], 1), (TIE, [HITS, 10, CASTS], -5)]
)
def test_healing_saves_a_fighter_only_on_won_initiative(initiative, rolls, hp):
    """At 10 against 5 hit points, 10 damage meets 6 of healing."""
    ring = ScriptedFight(entrant("warrior", hp=10), "paladin")
    ring.b.hp = 5
    ring.round(ATTACK, cast("heal"), dice=[*initiative, *rolls])
    assert (ring.b.hp, ring.b.standing) == (hp, hp > 0)


def test_in_a_tie_healing_follows_damage_and_stops_at_full():
    ring = ScriptedFight("paladin", "warrior")
    ring.round(cast("heal"), ATTACK, dice=[*TIE, CASTS, HITS, 3, 6])
    assert (ring.a.hp, ring.events_of(ev.Healed)[0].gained) == (32, 3)


def test_a_hit_first_costs_the_spell_and_its_points_and_the_backup_is_an_attack():
    ring = ScriptedFight("warrior", "mage")
    ring.round(ATTACK, cast("fireball", 2), dice=[*A_FIRST, HITS, 2, (20, HITS), (6, 5)])
    assert (ring.a.hp, ring.b.sp) == (30, 18)


def test_the_backup_can_be_an_item_and_stays_secret_unless_it_is_made():
    ring = ScriptedFight("warrior", "mage")
    move = cast("fireball", backup=use("healing_potion"))
    ring.round(ATTACK, move, dice=[*A_FIRST, 2, 2])
    assert "healing_potion" not in repr(ring.events)
    ring.round(ATTACK, move, dice=[*A_FIRST, HITS, 10, 1, 1])
    assert (ring.b.hp, ring.b.specs) == (21, ())


def test_a_hit_at_the_same_initiative_does_not_disrupt():
    ring = ScriptedFight("warrior", "mage")
    ring.round(ATTACK, cast("fireball"), dice=[*TIE, HITS, 2, CASTS, NO_SAVE, 3, 4])
    assert (ring.a.hp, ring.b.hp) == (28, 25)


def test_a_damaging_spell_disrupts_and_a_harmless_one_does_not():
    ring = ScriptedFight("cleric", "mage")
    ring.round(cast("smite"), cast("armor", backup=PASS), dice=[*A_FIRST, CASTS, SAVES, 1, 1])
    assert ring.events_of(ev.Disrupted)
    ring.round(cast("fear"), cast("armor"), dice=[*A_FIRST, CASTS, NO_SAVE, CASTS])
    assert not ring.events_of(ev.Disrupted)


def test_hail_storm_strikes_at_each_rounds_end_without_disrupting_and_cannot_be_renewed():
    ring = ScriptedFight("druid", "mage")
    ring.round(cast("hail_storm"), PASS, dice=[*B_FIRST, CASTS, 1])
    assert (ring.b.hp, spans(ring.b)) == (25, [("hail", 1, 4)])
    ring.round(PASS, cast("armor"), dice=[*A_FIRST, CASTS, 1])
    assert not ring.events_of(ev.Disrupted)
    ring.round(PASS, PASS, dice=[*TIE, 1])
    ring.round(cast("hail_storm"), PASS, dice=[*A_FIRST, CASTS, 1])
    assert ring.events_of(ev.HadNoEffect)
    assert (ring.b.hp, ring.a.sp, spans(ring.b)) == (19, 8, [("armor", 3, 7)])
    ring.round(cast("hail_storm"), PASS, dice=[*A_FIRST, CASTS, 1])
    assert spans(ring.b) == [("armor", 3, 7), ("hail", 5, 8)]


def test_a_knockout_ends_the_fight_before_ongoing_damage():
    ring = ScriptedFight(entrant("warrior", hp=3), entrant("druid", hp=4))
    ring.round(ATTACK, cast("hail_storm"), dice=[*B_FIRST, CASTS, HITS, 9])
    assert (ring.a.hp, ring.fight.ending.how) == (3, EndingKind.KNOCKOUT)


def test_ongoing_damage_comes_before_ongoing_healing():
    ring = ScriptedFight(entrant("druid", hp=2), "druid")
    ring.round(cast("regrowth"), cast("hail_storm"), dice=[*TIE, CASTS, CASTS, 1])
    assert ring.fight.ending.sides == (1,)


@pytest.mark.parametrize(("initiative", "first"), [(A_FIRST, 1), (B_FIRST, 2), (TIE, 2)])
def test_a_duration_starts_next_round_if_the_opponent_can_no_longer_be_affected(initiative, first):
    ring = ScriptedFight("mage", "warrior")
    ring.round(cast("minor_reflect"), PASS, dice=[*initiative, CASTS])
    assert spans(ring.a) == [("reflecting", first, first + 2)]


@pytest.mark.parametrize(("initiative", "hp"), [(A_FIRST, 24), (TIE, 22)])
def test_a_defence_starts_just_after_the_cast(initiative, hp):
    ring = ScriptedFight("mage", "warrior")
    ring.round(cast("armor"), ATTACK, dice=[*initiative, CASTS, HITS, 5])
    assert ring.a.hp == hp


def test_a_second_armor_fails_but_rockskin_joins_it():
    ring = ScriptedFight("druid_mage", "warrior")
    for spell in ("armor", "armor", "rockskin"):
        ring.round(cast(spell), PASS, dice=[*A_FIRST, CASTS])
    assert (spans(ring.a), ring.a.sp) == ([("armor", 1, 5), ("rockskin", 3, 6)], 12)


def test_minor_reflect_turns_back_small_spells_only():
    ring = ScriptedFight("mage", "mage")
    ring.round(cast("minor_reflect"), cast("fireball"), dice=[*A_FIRST, CASTS, CASTS, 3, 4])
    assert (ring.a.hp, ring.b.hp) == (27, 20)
    ring.round(PASS, cast("fireball", 2), dice=[*A_FIRST, CASTS, NO_SAVE, 1, 1, 1, 1])
    assert (ring.a.hp, ring.b.hp) == (23, 20)


def test_hold_starts_next_round_takes_initiative_away_and_is_renewed_only_in_its_last_round():
    ring = ScriptedFight("cleric", "mage")
    ring.round(cast("hold", 2), ATTACK, dice=[*A_FIRST, CASTS, NO_SAVE, HITS, 3])
    assert (ring.a.hp, ring.a.sp, spans(ring.b)) == (28, 10, [("held", 2, 3)])
    ring.round(cast("hold"), None, dice=[1, CASTS])
    assert ring.events_of(ev.HadNoEffect)
    assert [event.seat for event in ring.events_of(ev.Revealed)] == [0]
    ring.round(cast("hold"), None, dice=[1, CASTS, NO_SAVE])
    assert spans(ring.b) == [("held", 4, 4)]
    ring.idle()
    assert ring.awaited == [A, B]


def test_against_the_talisman_hold_takes_effect_and_fails():
    ring = ScriptedFight("cleric", "warrior")
    ring.round(cast("hold", 2), PASS, dice=[*A_FIRST, CASTS, NO_SAVE])
    assert ring.events_of(ev.StatusApplied)[0].blocked_by == "talisman_of_free_move"
    assert (ring.a.sp, ring.awaited, spans(ring.b)) == (10, [A, B], [("held", 2, 3)])


def test_fear_starts_next_round_bars_attacks_even_as_a_backup_and_can_be_renewed():
    ring = ScriptedFight("cleric", "mage")
    ring.round(cast("fear"), ATTACK, dice=[*A_FIRST, CASTS, NO_SAVE, 2])
    with pytest.raises(Refusal, match="afraid and cannot attack"):
        ring.do(Choose(B, ATTACK))
    ring.round(ATTACK, cast("armor"), dice=[*A_FIRST, HITS, 1, 1])
    assert ring.events_of(ev.Stopped) == [ev.Stopped(1, "afraid")]
    ring.idle()
    ring.round(cast("fear"), PASS, dice=[*A_FIRST, CASTS, NO_SAVE])
    assert spans(ring.b) == [("afraid", 5, 7)]


@pytest.mark.parametrize(("save", "hp", "awaited"), [(NO_SAVE, 30, [A]), (SAVES, 33, [A, B])])
def test_freeze_costs_a_round_unless_saved(save, hp, awaited):
    ring = ScriptedFight("mage", "warrior")
    ring.round(cast("freeze"), PASS, dice=[*A_FIRST, CASTS, save, 5])
    assert (ring.b.hp, ring.awaited) == (hp, awaited)


def test_ice_bolt_lowers_the_next_rounds_initiative():
    ring = ScriptedFight("mage", "warrior")
    ring.round(cast("ice_bolt"), PASS, dice=[*A_FIRST, CASTS, NO_SAVE, 1])
    ring.round(PASS, PASS, dice=[4, 6])
    assert [event.seat for event in ring.events_of(ev.Passed)] == [0, 1]
    ring.round(PASS, PASS, dice=[4, 6])
    assert [event.seat for event in ring.events_of(ev.Passed)] == [1, 0]


@pytest.mark.parametrize(
    ("initiative", "rolls", "hp", "attacks"),
    [(A_FIRST, [CASTS, 4], 31, 0), (TIE, [CASTS, 2], 35, 1), (B_FIRST, [2, CASTS], 35, 1)],
)
def test_sweep_works_only_on_won_initiative(initiative, rolls, hp, attacks):
    ring = ScriptedFight("druid", "warrior")
    ring.round(cast("sweep"), ATTACK, dice=[*initiative, *rolls])
    assert (ring.b.hp, len(ring.events_of(ev.Attacked)), ring.awaited) == (hp, attacks, [A, B])


def test_a_net_pins_and_hampers_at_once_and_is_used_up():
    ring = ScriptedFight("thief", "warrior", melee=False)
    ring.round(use("net"), ADVANCE, dice=[*A_FIRST, NO_SAVE])
    assert ring.events_of(ev.Stopped) == [ev.Stopped(1, "netted")]
    ring.round(PASS, ATTACK, dice=[*A_FIRST, 11])
    assert (ring.events_of(ev.Attacked)[0].needed, ring.a.specs) == (12, ("scroll_of_fireball",))


def test_a_scroll_needs_no_roll_and_cannot_be_disrupted():
    ring = ScriptedFight("thief", "warrior")
    ring.round(use("scroll_of_fireball"), ATTACK, dice=[*B_FIRST, HITS, 1, NO_SAVE, 6, 6])
    assert (ring.b.hp, ring.a.specs_used) == (23, ("scroll_of_fireball",))


def test_the_no_specs_condition_leaves_them_at_home():
    assert ScriptedFight("thief", "warrior", no_specs=True).a.specs == ()
