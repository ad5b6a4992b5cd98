import pytest

from bot.core.errors import Refusal
from bot.tabletop.calculators.sneak import Applies, Attack, Damage, Fact, Situation, judge, roll_hits
from tests.scripted_dice import Script

NONE, FIRST, EVERY = Applies


def facts(names):
    return Fact(sum(Fact[name.upper()].value for name in names.split()))


@pytest.mark.parametrize(
    ("names", "applies", "why"),
    [
        ("", NONE, "must be flanked"),
        ("ally_opposite", EVERY, "Flanked"),
        ("ally_opposite uncanny_dodge", EVERY, "Flanked"),
        ("ally_opposite improved_uncanny_dodge", NONE, "Choose the target's level"),
        ("unseen_ally_opposite", NONE, "cannot perceive"),
        ("unseen_ally_opposite blindsight", EVERY, "senses"),
        ("ally_opposite blind", EVERY, "cannot be flanked. Blind: denied Dexterity. You have +2 to hit"),
        ("ally_opposite blind blindsight", EVERY, "Flanked"),
        ("ally_opposite blind uncanny_dodge", NONE, "uncanny dodge keeps"),
        ("blind blindsight", NONE, "blindsight"),
        ("flat_footed", EVERY, "denied Dexterity"),
        ("flat_footed blindsight", EVERY, "denied Dexterity"),
        ("flat_footed uncanny_dodge", NONE, "uncanny dodge keeps"),
        ("flat_footed improved_uncanny_dodge", NONE, "uncanny dodge keeps"),
        ("invisible", FIRST, "first attack"),
        ("invisible ally_opposite", EVERY, "Flanked"),
        ("invisible blindsight", NONE, "blindsight"),
        ("greater_invisibility", EVERY, "denied Dexterity"),
        ("greater_invisibility uncanny_dodge", NONE, "uncanny dodge keeps"),
        ("helpless ally_opposite immune", NONE, "immune"),
        ("flat_footed concealed", NONE, "Concealment"),
        *(
            (f"{state} improved_uncanny_dodge", EVERY, "even with uncanny dodge")
            for state in ("grappled", "held", "helpless", "incapacitated", "pinned", "stunned", "climbing")
        ),
    ],
)
def test_whether_it_applies_and_why(names, applies, why):
    verdict = judge(Situation(facts=facts(names)))
    assert verdict.sneak.applies is applies
    assert why in " ".join(reason.text for reason in verdict.reasons)


def test_only_an_armed_melee_attack_flanks_and_range_ends_at_30_feet():
    def working(fact):
        return {attack for attack in Attack if judge(Situation(attack, fact)).sneak.dice}

    assert working(Fact.ALLY_OPPOSITE) == {Attack.MELEE}
    assert working(Fact.FLAT_FOOTED) == {Attack.MELEE, Attack.UNARMED, Attack.RANGED, Attack.RAY}


@pytest.mark.parametrize(("level", "target", "dice"), [(10, 5 + 5, 0), (10, 5, 5), (7 + 7, 5 + 5, 7), (13, 10, 0)])
def test_the_articles_rogues_against_improved_uncanny_dodge(level, target, dice):
    situation = Situation(facts=facts("ally_opposite improved_uncanny_dodge"), level=level, target_level=target)
    assert judge(situation).sneak.dice == dice


@pytest.mark.parametrize(
    ("attack", "by_level"),
    [
        (Attack.RAY, [0, 1, 1, 2, 2]),
        (Attack.RAY_PAST_30, [0, 0, 0, 0, 2]),
        (Attack.RAY_PAST_60, [0] * 5),
        (Attack.RANGED, [0] * 5),
    ],
)
def test_sudden_raystrike(attack, by_level):
    assert [judge(Situation(attack, Fact.STUNNED, sniper=n)).raystrike.dice for n in range(1, 6)] == by_level
    assert not judge(Situation(attack, Fact.ALLY_OPPOSITE, sniper=5)).raystrike.dice


def test_a_lance_charge_multiplies_only_the_weapon_and_reduction_comes_last():
    charge = Situation(facts=Fact.FLAT_FOOTED, level=3, damage=Damage(1, 8, 1), multiplier=2, reduction=10, hits=2)
    first, second = roll_hits(charge, Script((8, 2), (8, 3), (6, 6), (6, 5), (8, 1), (6, 1), (6, 1)))
    assert (first.weapon, first.sneak, first.total) == ([3, 4], [6, 5], 8)
    assert (second.weapon, second.total) == ([2], 0)


def test_invisibility_helps_one_ray_and_reduction_stops_none():
    rays = Situation(Attack.RAY, Fact.INVISIBLE, dice=2, sniper=2, hits=2, damage=Damage(0, 0, 7), reduction=5)
    assert [hit.total for hit in roll_hits(rays, Script(1, 2, 3))] == [13, 7]


def test_a_feeble_hit_deals_one():
    assert roll_hits(Situation(damage=Damage(1, 4, -3)), Script(1))[0].total == 1


@pytest.mark.parametrize(("typed", "read"), [("d8", "1d8"), (" 2D6 + 3", "2d6+3"), ("1d4−1", "1d4-1"), ("12", "12")])
def test_damage_as_it_is_typed(typed, read):
    assert str(Damage.read(typed)) == read


@pytest.mark.parametrize("typed", ["", "0d6", "1d1", "41d6", "-3", "nan", "٣d٦", "1d6 fire", "9" * 6000], ids=len)
def test_odd_damage_is_refused(typed):
    with pytest.raises(Refusal, match="such as 1d6"):
        Damage.read(typed)


@pytest.mark.parametrize("numbers", [{"level": 0}, {"hits": 11}, {"sniper": 6}, {"reduction": 5}, {"multiplier": 2}])
def test_numbers_that_cannot_be_used_are_refused(numbers):
    with pytest.raises(Refusal):
        Situation(**numbers)
