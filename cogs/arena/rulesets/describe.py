"""The ruleset's entries in words. They are worked out from the data, so they cannot drift from it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeVar

from bot.arena.rules.actions import Move, MoveKind
from bot.arena.rules.fighter import Stats
from bot.arena.rules.ruleset import (
    FULL_MIGHT,
    GOES_FIRST,
    Effects,
    FighterClass,
    Ruleset,
    Spec,
    Spell,
    Status,
    Strike,
    Weapon,
)
from cogs.core.text import counted, plain, signed

Entry = TypeVar("Entry", bound=Weapon | Effects)

SCORE_LEGEND = "th, tc, ts: what a d20 must reach to hit, to cast and to save."
_SAVES = {"negates": "save negates", "halves": "save halves", "reflects": "a save turns it on you"}
_NEEDS = {"won_initiative": "only on won initiative", "wounded": "only at half hp or less"}


def status_text(rules: Ruleset, key: str) -> str:
    return ", ".join(_status_parts(rules.statuses[key]))


def _status_parts(status: Status) -> Iterator[str]:
    source = {"weapons": "weapon ", "spells": "spell ", "both": ""}[status.guards]
    rolls = {"hit": status.to_hit, "cast": status.to_cast, "save": status.to_save}
    reflected = "any spell" if status.reflects_up_to == 100 else f"spells of up to {status.reflects_up_to} sp"
    parts = [
        (status.loses_move, "no move"),
        (status.forbids, f"cannot {' or '.join(status.forbids)}"),
        (status.initiative, f"{signed(status.initiative)} initiative"),
        *((by, _ease(by, roll)) for roll, by in rolls.items()),
        (status.evasion >= 20, "hit only by a natural 20"),
        (status.evasion and status.evasion < 20, f"attackers get {_ease(status.evasion, 'hit')}"),
        (status.steady, "cannot be disrupted"),
        (status.damage_add, f"+{status.damage_add} damage a hit"),
        (status.damage_multiply > 1, f"×{status.damage_multiply} damage a hit"),
        (status.guard_subtract, f"{source}damage taken −{status.guard_subtract}"),
        (status.guard_divide > 1, f"{source}damage taken ÷{status.guard_divide}"),
        (status.reflects_up_to, f"reflects {reflected}"),
        (status.backlash, f"{status.backlash} damage to an attacker"),
        (status.ongoing_damage, f"{status.ongoing_damage} damage a round"),
        (status.ongoing_healing, f"heals {status.ongoing_healing} a round"),
    ]
    return (words for applies, words in parts if applies)


def effects_text(rules: Ruleset, effects: Effects) -> str:
    def lasting(key: str) -> str:
        next_only = effects.rounds == 1 and rules.statuses[key].delayed
        span = f"for {effects.rounds} rounds" if effects.rounds > 1 else "next round" if next_only else "this round"
        return f"{span}: {status_text(rules, key)}"

    def named(keys: tuple[str, ...]) -> str:
        return ", ".join(rules.statuses[key].name.lower() for key in keys)

    parts = [
        _swiftness(effects.initiative),
        effects.step,
        effects.strike and _strike_text(effects.strike),
        effects.damage and f"{effects.damage} damage",
        effects.inflict and f"{'on a hit, ' if effects.strike else ''}foe, {lasting(effects.inflict)}",
        effects.strips and f"foe is no longer {named(effects.strips)}",
        effects.heal and f"heals {effects.heal}",
        effects.restores and f"restores {effects.restores} sp",
        effects.ends and f"you are no longer {named(effects.ends)}",
        effects.gain and lasting(effects.gain),
        effects.save and _SAVES[effects.save],
        effects.needs and _NEEDS[effects.needs],
    ]
    text = "; ".join(part for part in parts if isinstance(part, str) and part)
    return text if re.match(r"d\d", text) else text[:1].upper() + text[1:]


def _swiftness(modifier: int) -> str:
    if abs(modifier) >= GOES_FIRST:
        return "goes first" if modifier > 0 else "goes last"
    return f"{signed(modifier)} initiative" if modifier else ""


def _ease(modifier: int, roll: str) -> str:
    """As players know it: a bonus to the roll, though the ruleset lowers the score."""
    return f"{signed(-modifier)} to {roll}" if modifier else ""


def _strike_text(strike: Strike) -> str:
    harder = f"×{strike.multiply} damage" if strike.multiply > 1 else ""
    return ", ".join(filter(None, ["attack", harder, _ease(strike.to_hit, "hit")]))


def weapon_traits(weapon: Weapon) -> str:
    traits = [_ease(weapon.to_hit, "hit"), _swiftness(weapon.initiative), "pierces armor" if weapon.pierces else ""]
    return ", ".join(filter(None, traits))


def weapon_text(weapon: Weapon) -> str:
    parts = [f"{counted(weapon.attacks, 'attack')} of {weapon.damage}", weapon_traits(weapon)]
    if weapon.missiles:
        parts.append(counted(weapon.missiles, "missile") + (f", {weapon.restock} gp each" if weapon.restock else ""))
    return "; ".join(filter(None, parts))


def price_text(ware: Weapon | Spec) -> str:
    if isinstance(ware, Spec) and ware.trophy:
        return "Tournament Power"
    return "" if ware.price is None else f"{ware.price} gp"


def from_rank(rules: Ruleset, entry: Weapon | Effects) -> str:
    return rules.ranks[entry.rank - 1].name


def by_rank(table: Mapping[str, Entry]) -> list[Entry]:
    return sorted(table.values(), key=lambda entry: (entry.rank, entry.name))


def class_lists(rules: Ruleset, class_: FighterClass) -> list[tuple[str, str]]:
    """What the class can come to have, under a label each, with the rank for what is not open from the start."""

    def names(keys: tuple[str, ...], table: Mapping[str, Weapon | Effects]) -> str:
        return ", ".join(
            table[key].name
            + (f" ×{times}" if times > 1 else "")
            + (f" ({from_rank(rules, table[key])})" if table[key].rank > 1 else "")
            for key, times in sorted(Counter(keys).items(), key=lambda item: table[item[0]].rank)
        )

    return [
        ("Powers", names(class_.powers, rules.specs)),
        ("Spells", names(class_.spells, rules.spells)),
        ("May buy", names(class_.armory, rules.weapons)),
    ]


def might_text(might: int) -> str:
    return f"×{might / FULL_MIGHT:g}"


def spell_cost(spell: Spell) -> str:
    scaling = f", up to ×{spell.most_power} for more {spell.scales}" if spell.scales else ""
    return f"{spell.cost} sp{scaling}"


def spec_text(rules: Ruleset, spec: Spec) -> str:
    blocked = " or ".join(rules.statuses[key].name.lower() for key in spec.blocks)
    parts = [effects_text(rules, rules.effects_of(spec)), blocked and f"While you carry it, you cannot be {blocked}"]
    return ". ".join(filter(None, parts))


def melee_text(rules: Ruleset, key: str) -> str:
    weapon = rules.weapons[key]
    return f"{weapon.name} ({f'{weapon.attacks}/' if weapon.attacks > 1 else ''}{weapon.damage})"


def missile_text(rules: Ruleset, key: str, missiles: int) -> str:
    weapon = rules.weapons[key]
    return f"{weapon.name} ({missiles}) {weapon.attacks}/{weapon.damage}"


def standing_text(rules: Ruleset, class_key: str, rank_points: int) -> str:
    return plain(f"{rules.rank_name(rank_points)} {rules.classes[class_key].name}")


def stat_lines(rules: Ruleset, stats: Stats) -> list[str]:
    points = f"**{stats.hp} hp**" + (f", **{stats.sp} sp**" if stats.spells else "")
    scores = f"{stats.to_hit} th, " + (f"{stats.to_cast} tc, " if stats.spells else "") + f"{stats.to_save} ts"
    crit = f"crit ×{stats.crit_factor}" + (f" on {stats.crit_from}+" if stats.crit_from < 20 else "")
    might = f" · might {might_text(stats.might)}" if stats.might != FULL_MIGHT else ""
    lines = [
        f"{points} · {scores}",
        f"Initiative d{stats.initiative_die} · {crit}{might}",
        f"⚔️ {plain(melee_text(rules, stats.melee))}",
        (traits := weapon_traits(rules.weapons[stats.melee])) and f"-# {traits}",
        f"🏹 {plain(missile_text(rules, stats.missile, stats.missiles))}",
        (traits := weapon_traits(rules.weapons[stats.missile])) and f"-# {traits}",
    ]
    return list(filter(None, lines))


def move_text(rules: Ruleset, move: Move) -> str:
    if move.kind is MoveKind.CAST:
        return rules.spells[move.key].name + (f" ×{move.power}" if move.power > 1 else "")
    if move.kind is MoveKind.ITEM:
        return rules.specs[move.key].name
    return move.kind.replace("_", " ").capitalize()
