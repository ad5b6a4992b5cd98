import pytest

from bot.core.errors import Refusal
from bot.tabletop.combat.rules.actions import AnswerHit, Next, PickUp, Strike, Wield
from bot.tabletop.combat.rules.parry import Blow, Guard, Upshot, parry
from bot.tabletop.rules.options import OnOne, OnTwenty, Parrying, TableOptions
from bot.tabletop.rules.profile import Attack
from tests.scripted_dice import Script
from tests.tabletop.combat.scripted_combat import BOW, SWORD, Fray, hero, monster

PARRY, TAKE = AnswerHit(True), AnswerHit(False)


@pytest.mark.parametrize(
    ("dice", "through", "upshot"),
    [
        ([13, 5], 5, None),  # Equalling the attacker is not enough.
        ([14, 3, 3], 0, None),
        ([14, 3, 6], 3, None),
        ([14, 3, 7], 4, Upshot.DISARMED),
        ([14, 4, 4], 0, None),
        ([14, 4, 5, 9], 1, None),
        ([14, 4, 5, 8], 1, Upshot.SUNDERED),
        ([14, 4, 9, 9], 5, Upshot.DISARMED),
        ([20, 12], 0, None),
        ([1, 12], 12, None),
    ],
)
def test_a_dagger_against_a_bardiche(dice, through, upshot):
    script = Script(*dice)
    made = parry(Blow(15, "1d12"), Guard(2, "1d4", 1), TableOptions(parrying=Parrying.CONTEST), script)
    assert (made.through, made.upshot, script.left) == (through, upshot, [])


@pytest.mark.parametrize(
    ("speed", "dice", "succeeded"), [(9, [9, 1, 1], True), (9, [8, 1], False), (2, [15, 1], False)]
)
def test_by_speed_a_slow_weapon_is_easier_to_parry(speed, dice, succeeded):
    options = TableOptions(parrying=Parrying.SPEED)
    assert parry(Blow(30, "1d6", speed), Guard(2, "1d6", 0), options, Script(*dice)).succeeded is succeeded


def duel(**options):
    return Fray(monster("Orc"), hero("Ash", attacks=(SWORD, BOW)), parrying=Parrying.CONTEST, **options)


def test_a_parry_is_offered_between_hit_and_damage_and_only_its_target_answers():
    fray = Fray(monster("Orc"), hero("Ash"), hero("Birch"), parrying=Parrying.CONTEST)
    fray.do(Strike(1, 2), 12)
    assert (fray.view().offer.needed, fray.view().awaited) == (15, [102])
    for action, by in ((PARRY, 3), (Next(), None), (Strike(3, 1), 3)):
        with pytest.raises(Refusal, match="Ash"):
            fray.do(action, by=by)
    fray.do(TAKE, 4, by=2)
    assert (fray[2].hp, fray[2].no_attack_until) == (16, 0)


def test_no_parry_is_offered_against_a_natural_20_or_a_missile():
    fray = duel()
    fray.do(Strike(1, 2), 20, 1, 1)
    fray.do(Wield(2, "Bow"))
    fray.do(Strike(2, 1), 15, 1)
    assert (fray.combat.hit, fray[1].hp, fray[2].hp) == (None, 19, 18)


def parried(fray, attacker, *dice):
    fray.do(Strike(attacker, 3 - attacker), 12)
    return fray.do(PARRY, *dice or (2, 1))


def test_a_parry_costs_this_round_s_attack_and_each_further_one_another_round_s():
    fray = duel()
    assert "this round's attack" in parried(fray, 1)
    assert "the attack of round 2" in parried(fray, 1)
    for _ in range(2):
        fray.next()
        with pytest.raises(Refusal, match="given up"):
            fray.do(Strike(2, 1))
        fray.next()
    fray.do(Strike(2, 1), 2)
    assert fray.combat.round == 3


def test_one_who_has_attacked_loses_next_round_s_initiative_and_no_other():
    fray = duel()
    fray.do(Strike(1, 2), 2)
    fray.next()
    assert "next round's initiative" in parried(fray, 2)
    assert [(fray.next(), fray.at)[1] for _ in range(3)] == [(2, 2), (2, 1), (3, 1)]


def test_a_dropped_weapon_takes_an_attack_to_pick_up_and_a_sundered_one_is_gone():
    fray = duel()
    assert "Sword of Ash falls" in parried(fray, 1, 18, 1, 3)
    fray.do(Strike(1, 2), 12, 1)
    assert fray.combat.hit is None, "a bow cannot parry"
    fray.next(3)
    fray.do(PickUp(2), by=2)
    assert (fray[2].weapons[0].name, fray[2].no_attack_until) == ("Sword", 2)
    fray.options = TableOptions(parrying=Parrying.CONTEST, on_one=OnOne.BREAK)
    parried(fray, 1, 1, 1)
    with pytest.raises(Refusal, match="is broken"):
        fray.do(Wield(2, "Sword"))


@pytest.mark.parametrize(
    ("options", "dice", "hp", "dropped"),
    [
        ({"on_twenty": OnTwenty.RIPOSTE}, [20, 6, 15, 4], (16, 20), ([], [])),
        ({"on_twenty": OnTwenty.DISARM}, [20, 6], (20, 20), (["Sword"], [])),
        ({"on_one": OnOne.FREE_ATTACK}, [1, 2, 15, 3], (20, 15), ([], [])),
        ({"on_one": OnOne.DROP}, [1, 2], (20, 18), ([], ["Sword"])),
    ],
)
def test_the_options_for_a_natural_20_and_1(options, dice, hp, dropped):
    fray = duel(**options)
    parried(fray, 1, *dice)
    assert ((fray[1].hp, fray[2].hp), (fray[1].dropped, fray[2].dropped), fray.combat.hit) == (hp, dropped, None)


def test_a_wolf_cannot_drop_its_bite():
    fray = Fray(
        monster("Wolf", attacks=(Attack("Bite", 2, "1d6"),)),
        hero("Ash"),
        parrying=Parrying.CONTEST,
        on_twenty=OnTwenty.DISARM,
    )
    parried(fray, 1, 20, 6)
    assert fray[1].weapons


def test_extra_damage_with_words_after_it_does_not_jam_the_parry():
    fray = duel()
    fray.do(Strike(1, 2, extra_damage="2d6 sneak attack"), 12)
    fray.do(TAKE, 1, 2, 3)
    assert fray[2].hp == 14


def test_losing_initiative_again_does_not_reorder_the_round_that_is_on():
    fray = Fray(hero("Ash"), monster("Orc"), parrying=Parrying.CONTEST)
    fray.next()
    parried(fray, 2)
    parried(fray, 2)
    fray.next()
    assert "next round's initiative" in parried(fray, 2)
    assert [(fray.next(), fray.at)[1] for _ in range(3)] == [(2, 1), (3, 2), (3, 1)]
