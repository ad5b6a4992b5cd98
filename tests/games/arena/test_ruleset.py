import pytest

from bot.games.arena.ruleset import parse, standard_source
from bot.refusal import Refusal
from tests.games.arena.ring import SOURCE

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


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("purse = 50", "purse = -1", "economy.purse"),
        ("purse = 50", "purse = ", "not valid TOML"),
        ("crit_factor = 3", "crit_factor = 4", "classes.thief.crit_factor"),
        ("crit_from = 19", "crit_form = 19", "classes.thief.crit_form"),
        ('damage = "5d8"', 'damage = "500d8"', "spells.void.damage"),
        ('melee = "twin_daggers"', 'melee = "spoon"', "classes.thief.melee: there is no spoon"),
        ('melee = "twin_daggers"', 'melee = "sling"', "classes.thief"),
        ('inflict = "hail"', 'inflict = "sleet"', "spells.hail_storm.inflict"),
        ("points = 15", "points = 5", "ranks"),
    ],
)
def test_a_mistake_is_named_with_its_key(old, new, message):
    assert old in SOURCE
    with pytest.raises(Refusal, match=message):
        parse(SOURCE.replace(old, new))
