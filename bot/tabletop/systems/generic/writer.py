"""A generic sheet as text that reads back the same."""

import re
from collections.abc import Mapping

from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.profile import Attack
from bot.tabletop.rules.sheet import Block, Bonus, Sheet
from bot.tabletop.systems.generic.attacks import default_reach
from bot.tabletop.systems.generic.values import SLOT_NAMES


def write_block(name: str, sheet: Sheet) -> str:
    """Leaves out wounds, experience, gold and spent counters, so that sending an old form cannot undo them."""
    block = sheet.block or Block()
    hit_points = f"{block.max_hp} ({block.hp_dice})" if block.max_hp and block.hp_dice else block.max_hp
    most = {counter.name: counter.most for counter in block.counters}
    slots = "/".join(str(most.pop(slot, 0)) for slot in SLOT_NAMES.values())
    lines = [
        ("Name:", name if re.fullmatch(r'[^\d,;."]+', name) else f'"{name}"'),
        ("Level", block.level),
        ("", " ".join(f"{ability.name} {sheet.scores[ability]}" for ability in Ability)),
        ("HP", hit_points or block.hp_dice),
        ("AC", block.defense),
        ("Proficiency", _signed(block.proficiency)),
        ("Initiative", _signed(block.initiative)),
        ("Saves", _bonuses({ability.name: bonus for ability, bonus in block.saves.items()})),
        ("Skills", _bonuses(block.skills)),
        ("Resists", ", ".join(block.resists)),
        ("Immune", ", ".join(block.immune)),
        ("Vulnerable", ", ".join(block.vulnerable)),
        *(("Attack:", _attack(attack)) for attack in block.attacks),
        ("Slots", re.sub(r"(?:^|/)0(?:/0)*$", "", slots)),
        *(("Counter:", f"{counter} {number}") for counter, number in most.items()),
        *(("Note:", note) for note in block.notes),
    ]
    return "\n".join(f"{label} {value}".lstrip() for label, value in lines if value not in (None, ""))


def _signed(number: int | None) -> str:
    return "" if number is None else f"{number:+}"


def _bonuses(bonuses: Mapping[str, Bonus]) -> str:
    return ", ".join(
        f"{name} {bonus:+}" if isinstance(bonus, int) else f"{name} {bonus}".removesuffix(" proficient")
        for name, bonus in bonuses.items()
    )


def _attack(attack: Attack) -> str:
    parts = [
        f"{attack.name} {attack.bonus:+} {attack.damage.replace(' ', '')}",
        attack.damage_type,
        "" if attack.reach == default_reach(attack.name) else attack.reach,
        "" if attack.speed is None else f"speed {attack.speed}",
    ]
    return " ".join(filter(None, parts))
