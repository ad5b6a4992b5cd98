"""Phrases that several of a character's cards share."""

from collections import Counter
from collections.abc import Iterable

from bot.tabletop.rules.options import GoldScore
from bot.tabletop.rules.sheet import Outfit, OutfitRules, Sheet
from bot.tabletop.systems.registry import can_level_up
from bot.tabletop.systems.tirae import building, values
from bot.tabletop.systems.tirae.building import gold_modifier
from cogs.core.text import bar, plain, signed
from cogs.tabletop.characters.cards import lines

INTELLIGENCE_RULE = "INT modifier on spell dice"
ADDING_RULE = "Dice may be added together"
GOLD_RULES = {
    GoldScore.EACH_DIE: "Gold score on each die",
    GoldScore.NUMBER_OF_DICE: "Gold score on the number of dice",
}


def tallied(names: Iterable[str]) -> list[str]:
    return [plain(name) + (f" ×{times}" if times > 1 else "") for name, times in Counter(names).items()]


def hit_points(sheet: Sheet) -> str:
    hp, most = values.hp(sheet), values.max_hp(sheet)
    state = ""
    if hp <= 0:
        state = " · unconscious" if hp == 0 else " · needs a healer"
    return f"{bar(hp, most)} **{str(hp).replace('-', '−')}**/{most} hp{state}"


def hit_dice(sheet: Sheet) -> str:
    dice = values.hit_dice(sheet)
    kept = [die.value for die in dice if die.kept]
    dropped = ", ".join(str(die.value) for die in dice if not die.kept)
    capped = f", capped at {values.max_hp(sheet)}" if sum(kept) > values.max_hp(sheet) else ""
    faces = ", ".join(map(str, kept)) + (f" (~~{dropped}~~)" if dropped else "")
    return f"`{values.hit_dice_notation(sheet)}` ← {faces}{capped}"


def experience_line(sheet: Sheet) -> str:
    needed = building.next_level_at(sheet)
    if can_level_up(sheet):
        return f"**{sheet.xp:,}** xp: ready for `/character level`"
    return f"**{sheet.xp:,}**{f'/{needed:,}' if needed else ''} xp"


def attacks(sheet: Sheet) -> list[str]:
    return [
        f"{attack.name} **{signed(attack.bonus)}** `{attack.damage}`"
        + ("" if values.is_skilled(sheet, weapon) else " unskilled")
        for weapon, attack in zip(values.weapons(sheet), values.attacks(sheet), strict=True)
    ]


def rule_names(rules: OutfitRules) -> list[str]:
    in_use = {INTELLIGENCE_RULE: rules.intelligence_on_spell_dice, ADDING_RULE: rules.add_dice}
    in_use |= {name: rule is rules.gold_score for rule, name in GOLD_RULES.items()}
    return [name for name, used in in_use.items() if used]


def outfit_record(outfit: Outfit) -> str:
    """The dice and optional rules behind the starting equipment, for a DM to check."""
    gold = f"{sum(outfit.gold_dice)} ({signed(gold_modifier(outfit.gold_dice))})"
    rules = "; ".join(rule_names(outfit.rules))
    return lines(
        f"Equipment dice: **{', '.join(map(str, outfit.dice))}**"
        + (f" · gold score {gold}" if outfit.gold_dice else ""),
        f"-# Optional rules, chosen by the {'DM' if outfit.set_by_dm else 'player'}: {rules}." if rules else "",
    )
