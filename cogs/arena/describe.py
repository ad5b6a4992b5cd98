"""The ruleset's entries in words. They are worked out from the data, so they cannot drift from it."""

from collections.abc import Iterator

from bot.games.arena.actions import Move, MoveKind
from bot.games.arena.fighter import Stats
from bot.games.arena.ruleset import Effects, Ruleset, Spec, Spell, Status
from cogs.core.text import counted, listed, plain

SCORE_LEGEND = "th, tc, ts: what a d20 must reach to hit, to cast and to save."
_SAVES = {"negates": "save negates", "halves": "save halves", "reflects": "a save turns it on you"}
_NEEDS = {"won_initiative": "only on won initiative", "wounded": "only at half hp or less"}


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def status_text(rules: Ruleset, key: str) -> str:
    return ", ".join(_status_parts(rules.statuses[key]))


def _status_parts(status: Status) -> Iterator[str]:
    source = {"weapons": "weapon ", "spells": "spell ", "both": ""}[status.guards]
    rolls = {"hit": status.to_hit, "cast": status.to_cast, "save": status.to_save}
    parts = [
        (status.loses_move, "no move"),
        (status.forbids, f"cannot {' or '.join(status.forbids)}"),
        (status.initiative, f"{signed(status.initiative)} initiative"),
        *((by, f"{abs(by)} {'harder' if by > 0 else 'easier'} to {roll}") for roll, by in rolls.items()),
        (status.damage_add, f"+{status.damage_add} damage a hit"),
        (status.damage_multiply > 1, f"×{status.damage_multiply} damage a hit"),
        (status.guard_subtract, f"{source}damage taken −{status.guard_subtract}"),
        (status.guard_divide > 1, f"{source}damage taken ÷{status.guard_divide}"),
        (status.reflects_up_to, f"reflects spells of up to {status.reflects_up_to} sp"),
        (status.ongoing_damage, f"{status.ongoing_damage} damage a round"),
        (status.ongoing_healing, f"heals {status.ongoing_healing} a round"),
    ]
    return (words for applies, words in parts if applies)


def effects_text(rules: Ruleset, effects: Effects) -> str:
    def lasting(key: str) -> str:
        next_only = effects.rounds == 1 and rules.statuses[key].delayed
        return f"{status_text(rules, key)} {'next round' if next_only else 'for ' + counted(effects.rounds, 'round')}"

    parts = [
        effects.damage and f"{effects.damage} damage",
        effects.inflict and f"foe: {lasting(effects.inflict)}",
        effects.heal and f"heals {effects.heal}",
        effects.gain and lasting(effects.gain),
        effects.save and _SAVES[effects.save],
        effects.needs and _NEEDS[effects.needs],
    ]
    text = "; ".join(filter(None, parts))
    return text if effects.damage else text[:1].upper() + text[1:]


def spell_cost(spell: Spell) -> str:
    scaling = f", up to ×{spell.most_power} for more {spell.scales}" if spell.scales else ""
    return f"{spell.cost} sp{scaling}"


def spec_text(rules: Ruleset, spec: Spec) -> str:
    blocked = listed([rules.statuses[key].name.lower() for key in spec.blocks])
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
    return [
        f"{points} · {scores}",
        f"Initiative d{stats.initiative_die} · {crit}",
        f"⚔️ {plain(melee_text(rules, stats.melee))}",
        f"🏹 {plain(missile_text(rules, stats.missile, stats.missiles))}",
    ]


def move_text(rules: Ruleset, move: Move) -> str:
    if move.kind is MoveKind.CAST:
        return rules.spells[move.key].name + (f" ×{move.power}" if move.power > 1 else "")
    if move.kind is MoveKind.ITEM:
        return rules.specs[move.key].name
    return move.kind.replace("_", " ").capitalize()
