import pytest

from bot.core.errors import Refusal
from bot.tabletop.combat.rules.actions import Afflict, Concentrate, DeathSave, Harm, Heal, Next, SetAffinity, Strike
from bot.tabletop.combat.rules.state import Affinity, Fate
from bot.tabletop.rules.profile import Attack
from tests.tabletop.combat.scripted_combat import Fray, hero, monster


@pytest.mark.parametrize(
    ("strike", "dice", "left"),
    [
        (Strike(1, 2), [10, 4], 16),
        (Strike(1, 2), [9], 20),
        (Strike(1, 2, bonus=1), [9, 4], 16),
        (Strike(1, 2, "advantage"), [3, 10, 4], 16),
        (Strike(1, 2, "disadvantage"), [3, 19], 20),
        (Strike(1, 2, bonus=50), [1], 20),
        (Strike(1, 2, bonus=-50, extra_damage="1d4 + 1"), [20, 6, 2, 5, 3], 3),
    ],
)
def test_an_attack_hits_at_or_above_defense_and_a_critical_rolls_its_dice_twice(strike, dice, left):
    fray = Fray(hero("Ash"), monster("Orc"))
    fray.do(strike, *dice)
    assert fray[2].hp == left


def test_tirae_has_no_critical_hits_or_fumbles():
    fray = Fray(hero("Ash", tirae=True, attacks=(Attack("Axe", 11, "1d6"),)), monster("Orc"))
    fray.do(Strike(1, 2), 20, 3)
    fray.do(Strike(1, 2), 1, 2)
    assert fray[2].hp == 15


def test_one_roll_and_a_save_each_with_halving_before_resistance():
    fray = Fray(
        hero("Ash", saves={"dex": 5}),
        monster("Imp", resists=("fire",)),
        monster("Ooze", immune=("fire",)),
        monster("Ent"),
    )
    fray.do(SetAffinity([4], "fire", Affinity.VULNERABLE))
    said = fray.do(Harm([1, 2, 3, 4], "2d6", "fire", "reflex", 14), 3, 4, 9, 14, 2, 13)
    assert [one.hp for one in fray.combat.combatants] == [17, 19, 20, 6]
    assert "Imp saves, and takes 1 fire (resistant)." in said
    fray.do(Harm([1], "9", "", "dex", 14, halves=False), 9)
    assert fray[1].hp == 17


def test_temporary_hit_points_go_first_and_do_not_stack_and_healing_stops_at_full():
    fray = Fray(hero("Ash"))
    for points in ("5", "3"):
        fray.do(Heal([1], points, temporary=True))
    fray.do(Harm([1], "7"))
    assert (fray[1].hp, fray[1].temp_hp) == (18, 0)
    fray.do(Heal([1], "99"))
    assert fray[1].hp == 20


@pytest.mark.parametrize(
    ("faces", "fate", "hp"),
    [([10, 9, 19, 10], Fate.STABLE, 0), ([9, 15, 2, 9], Fate.DEAD, 0), ([1, 9], Fate.DEAD, 0), ([1, 20], Fate.UP, 1)],
)
def test_death_saves_come_one_a_round_and_end_the_turn(faces, fate, hp):
    fray = Fray(monster("Orc"), hero("Ash"))
    fray.do(Harm([2], "39"))
    for face in faces:
        fray.next()
        fray.do(DeathSave(2), face, by=2)
        with pytest.raises(Refusal):
            fray.do(DeathSave(2), 10)
        if fray.combat.turn == 1 and fray[2].fate is Fate.DYING:
            with pytest.raises(Refusal, match="Ash is down"):
                fray.do(Strike(2, 1))
    assert (fray[2].fate, fray[2].hp) == (fate, hp)


def test_damage_to_the_fallen_and_massive_damage():
    fray = Fray(monster("Orc"), hero("Ash"), hero("Birch"))
    fray.do(Harm([2], "20"))
    fray.do(Strike(1, 2), 20, 1, 1)
    assert (fray[2].fate, fray[2].failures) == (Fate.DYING, 2)
    fray.do(Heal([2], "0"))
    assert (fray[2].fate, fray[2].failures) == (Fate.STABLE, 0)
    fray.do(Heal([2], "3"))
    assert (fray[2].fate, fray[2].hp) == (Fate.UP, 3)
    assert "killed outright" in fray.do(Harm([3], "40"))


def test_in_tirae_0_is_unconscious_and_below_it_takes_a_fortitude_save():
    fray = Fray(
        monster("Orc"), *(hero(name, tirae=True, saves={"fortitude": 2}) for name in ("Ash", "Birch", "Cedar", "Dale"))
    )
    fray.do(Harm([2], "20"))
    fray.do(Harm([3, 4, 5], "23"), 8, 7, 7)
    assert [(one.fate, one.hp) for one in fray.combat.combatants[1:3]] == [(Fate.STABLE, 0), (Fate.STABLE, -3)]
    fray.do(Heal([5], "1"))
    assert "finishes Birch off" in fray.do(Strike(1, 3))
    assert "bleeds" not in fray.next(3)
    assert fray.next() == "Cedar bleeds to death."
    assert (fray[5].fate, fray[5].hp) == (Fate.STABLE, -2)


@pytest.mark.parametrize(("damage", "face", "holds"), [(4, 10, True), (4, 9, False), (30, 14, False), (31, 15, True)])
def test_damage_tests_concentration_and_its_conditions_go_with_it(damage, face, holds):
    fray = Fray(hero("Ash", max_hp=50), monster("Orc"))
    fray.do(Afflict([2], "held", 10, held_by=1), by=1)
    fray.do(Harm([1], str(damage)), face)
    assert (bool(fray[1].concentration), bool(fray[2].conditions)) == (holds, holds)


def test_a_new_spell_or_a_fall_ends_the_old_concentration():
    fray = Fray(hero("Ash"), monster("Orc"))
    fray.do(Afflict([2], "held", held_by=1))
    fray.do(Concentrate(1, "Bless"))
    assert (fray[1].concentration, fray[2].conditions) == ("Bless", [])
    fray.do(Harm([1], "20"))
    assert not fray[1].concentration


def test_ending_the_turn_does_not_dodge_a_death_save():
    fray = Fray(monster("Orc"), hero("Ash"))
    fray.do(Harm([2], "20"))
    fray.next()
    assert "fails the death save" in fray.do(Next(), 5, by=2)
