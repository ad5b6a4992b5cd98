from dataclasses import replace

import pytest

from bot.core.errors import Refusal
from bot.tabletop.systems.protocol import Scale
from bot.tabletop.systems.tirae import building, magic
from bot.tabletop.systems.tirae.building import Topic
from bot.tabletop.systems.tirae.spells import DIVINATIONS, SHAMANISM
from tests.scripted_dice import Script
from tests.tabletop.systems.tirae.sheets import after_rest, built, character_with

PAIN, SLEEP = (magic.widen(SHAMANISM[name], {}) for name in ("Pain", "Sleep"))


def after_nights(sheet, nights=1):
    return after_rest(sheet, nights, None, Script())[0]


@pytest.mark.parametrize(
    ("caster", "allowed", "too_many"),
    [
        (1, [1], [1, 1]),
        (2, [1, 1], [2]),
        (3, [1, 1, 2], [2, 2]),
        (3, [1, 1, 1], [1, 1, 1, 2]),
        (4, [1, 1, 1, 2], [1, 1, 2, 2]),
        (5, [1, 1, 1, 2, 2], [3]),
        (6, [1, 1, 1, 2, 2, 3], [1, 1, 1, 1, 3]),
    ],
)
def test_a_day_holds_more_low_spells_than_high(caster, allowed, too_many):
    assert magic.fits_in_a_day(allowed, caster)
    assert not magic.fits_in_a_day(too_many, caster)


def test_every_description_fits_a_menu():
    assert [spell.name for spell in (DIVINATIONS | SHAMANISM).values() if len(spell.text) > 100] == []


@pytest.mark.parametrize(
    ("calling", "level", "remaining"),
    [
        ("summoner", 4, {Topic.SPELLS: 1, Topic.OBJECTS: 2, Topic.WONDERS: 2}),
        ("shaman", 1, {Topic.SPELLS: 4}),
        ("woodshaper", 1, {Topic.OBJECTS: 1, Topic.WONDERS: 1}),
        ("woodshaper", 4, {Topic.SPELLS: 5, Topic.OBJECTS: 4, Topic.WONDERS: 3}),
        ("warrior", 3, {Topic.OBJECTS: 1, Topic.WONDERS: 1}),
    ],
)
def test_what_an_elf_gets_to_choose(calling, level, remaining):
    sheet, asked = built(calling, "elf", {"int": 13, "wis": 17}, level=level, languages=("Draconic",)), {}
    while question := building.next_question(sheet):
        asked[question.topic] = question.remaining
        sheet = building.answered(sheet, [*question.options][: question.remaining])
    assert asked == remaining


def test_second_level_spells_are_offered_from_level_three():
    offers = [building.next_question(built("shaman", level=level)).options for level in (2, 3)]
    assert ["Burst of fire" in offer for offer in offers] == [False, True]


def test_overspending_gets_harder_until_rest():
    sheet, overreach = magic.cast_as_shaman(built("shaman", spells=("Pain",)), PAIN, Script())
    assert overreach is None
    sheet, overreach = magic.cast_as_shaman(sheet, PAIN, Script(2))
    assert overreach.mishap == ""
    sheet, overreach = magic.cast_as_shaman(sheet, PAIN, Script(2, 1, 1))
    assert overreach.mishap
    assert magic.risk_of(sheet, PAIN).to_beat == 3
    assert magic.risk_of(after_nights(sheet), PAIN) is None
    assert magic.risk_of(after_nights(sheet), SLEEP).to_beat == 1


@pytest.mark.parametrize(("wisdom", "known", "improvised"), [(16, 2, 0), (7, -1, -1)])
def test_a_wisdom_bonus_helps_known_spells_and_a_penalty_hurts_all(wisdom, known, improvised):
    sheet, _ = magic.cast_as_shaman(built("shaman", scores={"wis": wisdom}, spells=("Pain",)), PAIN, Script())
    assert [magic.risk_of(sheet, tried).modifier for tried in (PAIN, SLEEP)] == [known, improvised]


def test_each_step_beyond_a_spells_own_adds_a_level():
    assert magic.widen(SHAMANISM["Charm"], {Scale.RANGE: 2, Scale.DURATION: 1, Scale.TARGETS: 2}).level == 4


def test_a_summoner_casts_what_was_prepared_before_the_first_casting():
    sheet = magic.prepared(built("summoner", level=2, spells=("Light", "Recognise")), "Light")
    with pytest.raises(Refusal, match="not prepared"):
        magic.divined(character_with(sheet), DIVINATIONS["Recognise"])
    sheet = magic.divined(character_with(sheet), DIVINATIONS["Light"])
    with pytest.raises(Refusal, match="used up"):
        magic.divined(character_with(sheet), DIVINATIONS["Light"])
    with pytest.raises(Refusal, match="cast today"):
        magic.prepared(sheet, "Recognise")
    assert magic.ready_divinations(magic.prepared(after_nights(sheet), "Light").tirae) == {"Light": 2}


def test_study_takes_the_level_squared_in_days_one_after_another():
    sheet = built("summoner")
    for name in ("Open window", "Light"):
        sheet = magic.learning(sheet, DIVINATIONS[name], gift=False)
    known = [after_nights(sheet, nights).tirae.spells for nights in (3, 4, 5)]
    assert known == [(), ("Open window",), ("Open window", "Light")]
    gifted = magic.learning(sheet, DIVINATIONS["Light"], gift=True).tirae
    assert replace(gifted, extra_spells=0) == replace(
        sheet.tirae, spells=("Light",), gifts=("Light",), studies=sheet.tirae.studies[:1]
    )
