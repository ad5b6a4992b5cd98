"""The standard ruleset's contents."""

from bot.arena.rules.ruleset import standard_source
from bot.arena.rulesets.parser import parse
from tests.arena.rules.scripted_fight import SOURCE

STANDARD = parse(standard_source())


def names(table):
    return {entry.name for entry in table.values()}


def test_the_standard_rules_have_all_that_the_game_is_known_for():
    classes = "Warrior, Ranger, Paladin, Thief, Cleric, Druid, Mage, Ranger/Cleric, Druid/Mage"
    spells = "Ice Bolt, Hold, Fear, Freeze, Hail Storm, Minor Reflect, Armor, Rockskin, Heal, Void, Sweep"
    assert names(STANDARD.classes) == set(classes.split(", "))
    assert names(STANDARD.spells) >= set(spells.split(", "))
    assert names(STANDARD.specs) >= {"Net", "Healing Potion", "Scroll of Fireball", "Talisman of Free Move"}
    assert str(STANDARD.weapons["broad_sword"].damage) == "d10"


def test_each_caster_has_offensive_and_defensive_spells_and_each_spell_a_caster():
    lists = [class_.spells for class_ in STANDARD.classes.values() if class_.spells]
    assert all({STANDARD.spells[key].offensive for key in spells} == {True, False} for spells in lists)
    assert {key for spells in lists for key in spells} == set(STANDARD.spells)


def test_the_standard_rules_keep_the_numbers_that_the_scripted_fights_check():
    scripted = parse(SOURCE)
    for part in ("economy", "limits", "timers", "points", "ranks"):
        assert getattr(STANDARD, part) == getattr(scripted, part)
