from dataclasses import replace

import pytest

from bot.core.errors import Refusal
from bot.tabletop.rules.options import GoldScore
from bot.tabletop.rules.sheet import Calling, OutfitRules
from bot.tabletop.systems.tirae import building
from bot.tabletop.systems.tirae.building import Assignment, Column
from bot.tabletop.systems.tirae.spells import FREE_CHOICE, LIST_BY_DIE, STARTING_LISTS, spell_list
from tests.scripted_dice import Script
from tests.tabletop.systems.tirae.sheets import unbuilt

THROMBOS_LOTS = [
    Assignment((3,), Column.WEAPON),
    Assignment((1,), Column.SPELL),
    Assignment((2,), Column.SPELL),
    Assignment((0,), Column.SPELL),
]


def thrombo(*faces, calling=Calling.SUMMONER, **rules):
    sheet = unbuilt(scores={"int": 13}, calling=calling, homeland="Tirae", past="Scholar", languages=("Draconic",))
    script = Script(*(faces or (5, 3, 1, 3)))
    sheet = building.with_outfit_roll(sheet, OutfitRules(**rules), script, set_by_dm=False)
    assert not script.left
    return sheet


@pytest.mark.parametrize("calling", STARTING_LISTS)
def test_thrombo_gets_a_staff_and_three_spells(calling):
    sheet, bought = building.with_assignments(thrombo(calling=calling), THROMBOS_LOTS, Script(1, 6, 4, 2))
    assert [one.goods for one in bought] == [("Staff",), ("Comprehend languages",), (FREE_CHOICE,), ("Light",)]
    assert building.next_question(sheet).remaining == 2, "the free choice, and one for his class"
    assert building.answered(sheet, ["Detect magic"]).tirae.spells == ("Comprehend languages", "Light", "Detect magic")


def test_thrombos_intelligence_promotes_his_spell_dice_only():
    sheet = thrombo(intelligence_on_spell_dice=True)
    staff, *spells = (building.priced(sheet, assignment) for assignment in THROMBOS_LOTS)
    assert (staff.worth, [LIST_BY_DIE[one.worth] for one in spells]) == (1, ["C", "C", "A"])


def test_thrombo_adds_his_threes_only_where_that_is_allowed():
    assignments = [Assignment((1, 2), Column.SPELL), Assignment((0,), Column.GEAR), Assignment((3,), Column.WEAPON)]
    _, bought = building.with_assignments(thrombo(add_dice=True), assignments, Script(1, 1))
    assert LIST_BY_DIE[bought[0].worth] == "A"
    with pytest.raises(Refusal, match="optional rule"):
        building.with_assignments(thrombo(), assignments, Script())


def test_a_gold_score_moves_each_die():
    assert building.modified_dice(thrombo(6, 6, 6, 1, 1, 2, 5, gold_score=GoldScore.EACH_DIE)) == [6, 5, 4, 4]
    pauper = thrombo(1, 1, 1, 6, 6, 3, 1, gold_score=GoldScore.EACH_DIE)
    assert building.modified_dice(pauper) == [3, 3, 1, 1]
    assert building.priced(pauper, Assignment((0,), Column.WEAPON)).goods == ("Pole arm",)
    assert building.priced(pauper, Assignment((1,), Column.ARMOUR)).goods == ("Leather armour",)


@pytest.mark.parametrize(("face", "count"), [(6, 7), (1, 1)])
def test_a_gold_score_changes_the_number_of_dice(face, count):
    sheet = thrombo(face, face, face, *[2] * count, gold_score=GoldScore.NUMBER_OF_DICE)
    assert building.modified_dice(sheet) == [2] * count


def test_a_spell_that_is_rolled_twice_becomes_a_free_choice():
    _, bought = building.with_assignments(thrombo(), THROMBOS_LOTS, Script(1, 1, 4, 2))
    assert bought[2].goods == (FREE_CHOICE,)


def test_a_warrior_buys_no_spells():
    with pytest.raises(Refusal, match="Only summoners and shamans"):
        building.with_assignments(thrombo(calling=Calling.WARRIOR), THROMBOS_LOTS, Script())


def test_starting_over_gives_no_second_roll():
    sheet = thrombo()
    again = building.started_over(sheet)
    assert (again.tirae.calling, again.tirae.outfit) == (None, sheet.tirae.outfit)
    with pytest.raises(Refusal, match="they stand"):
        building.with_outfit_roll(sheet, OutfitRules(), Script(), set_by_dm=False)
    with pytest.raises(Refusal, match="they stand"):
        building.with_plain_kit(sheet, Script())
    with pytest.raises(Refusal, match="choices stand"):
        building.started_over(replace(sheet, tirae=replace(sheet.tirae, hit_dice=(1,))))


@pytest.mark.parametrize("calling", STARTING_LISTS)
def test_the_lists_hold_six_first_level_spells_of_the_class(calling):
    for names in STARTING_LISTS[calling].values():
        assert [name == FREE_CHOICE or spell_list(calling)[name].level == 1 for name in names] == [True] * 6
