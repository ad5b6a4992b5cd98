"""What changes from one ruleset to another."""

import re
from pathlib import Path

from bot.arena.rules.ruleset import standard_source
from bot.arena.rulesets.comparison import differences
from bot.arena.rulesets.parser import parse
from tests.arena.rules.edits import edited
from tests.arena.rules.scripted_fight import RULES

MANUAL = (Path(__file__).parents[3] / "docs" / "rulesets.md").read_text("utf-8")
STANDARD = parse(standard_source())


def test_differences_are_listed_key_by_key():
    new = edited(
        ("purse = 50", "purse = 60"),
        ("[15, 25]", "[15, 30]"),
        ('"Craftsman"', '"Adept"'),
        ('"healing_potion", "talisman_of_free_move"', '"net", "net"'),
        ('"smite", "heal"', '"heal", "smite"'),
        ('"d10"', '"2d6+1", pierces = true, attacks = 1'),
        ("talisman_of_free_move = {", "charm = {"),
        ('"Net"', '"Net", strike = { multiply = 2 }'),
    )
    assert dict(differences(RULES, parse(new))) == {
        "economy.purse": "50 → 60",
        "economy.roleplay_award": "15, 25 → 15, 30",
        "ranks[3].name": "Craftsman → Adept",
        "classes.warrior.specs": "adds net, net; drops healing_potion, talisman_of_free_move",
        "classes.paladin.spells": "in another order",
        "weapons.broad_sword.damage": "d10 → 2d6+1",
        "weapons.broad_sword.pierces": "false → true",
        "specs.net.strike": "none → to_hit 0, multiply 2",
        "specs.talisman_of_free_move": "removed (Talisman of Free Move)",
        "specs.charm": "new (Talisman of Free Move)",
    }


def test_the_manuals_new_spell_loads_into_the_standard_rules():
    spell, status = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    source = standard_source().replace("\n[spells]\n", f"\n[spells]\n{spell}")
    source = source.replace("\n[statuses]\n", f"\n[statuses]\n{status}")
    source = re.sub(r"(\[classes\.mage\].*?\nspells = \[)", r'\1"acid_arrow", ', source, count=1, flags=re.DOTALL)
    listed = "".join(f"{key}: {change}\n" for key, change in differences(STANDARD, parse(source)))
    assert f"```text\n{listed}```" in MANUAL
