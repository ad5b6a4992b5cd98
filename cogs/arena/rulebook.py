"""/arena rules: the server's ruleset, a topic at a time."""

from collections.abc import Callable

from bot.games.arena.fighter import starting_build, stats_of
from bot.games.arena.ruleset import Ruleset
from cogs.arena.describe import SCORE_LEGEND, effects_text, spec_text, spell_cost, stat_lines
from cogs.core.cards import Card, Colour
from cogs.core.controls import Option, menu
from cogs.core.text import bold, counted, paragraphs, plain

TURN_TO = "arena.rules"


def _round(rules: Ruleset) -> str:
    return paragraphs(
        "**1. Choose in secret.** You can change your mind until both have chosen. "
        f"You have {rules.timers.round} s; a lapse is a pass, and {rules.limits.lapses} in a row forfeit.",
        "**2. Initiative.** The higher roll acts first. In a tie both act at once, and damage comes before healing.",
        "**3. Roll.** A d20 at or above your score hits, casts or saves.",
        "**Range.** Fights start at missile range. **Advance** for melee weapons, **Retreat** for missiles. "
        "An attack uses the weapon for the range at that moment.",
        "**Natural 20.** A hit is multiplied by your crit factor; a spell costs nothing.",
        "**Natural 1.** The move fails, and you lose the next round.",
        f"After {rules.limits.rounds} rounds, the larger share of hit points wins.",
    )


def _magic(rules: Ruleset) -> str:
    return paragraphs(
        "Spells work at any range. Their points are spent even if they fizzle.",
        "**Disruption.** If a weapon or a damaging spell hits you first, your spell and its points are lost, "
        "and you make your backup move.",
        "**Saves** negate, halve or reflect a spell. A save that halves also escapes any lasting effect.",
        "A spell never stacks with itself, but different spells do. One that starts next round can be renewed in "
        "its last round.",
        "**Damage** is added, multiplied, subtracted and divided, in that order, and rounds down.",
    )


def _rewards(rules: Ruleset) -> str:
    economy, points, limits = rules.economy, rules.points, rules.limits
    return paragraphs(
        f"A ranked fight costs **{economy.entry_fee} gp** and pays the winner **{economy.purse} gp**. "
        "Without the fee you borrow it, and winnings repay the debt first.",
        f"A knockout earns a **bonus point** for every {points.hit_points_per_point} hp left, rounded up, and at most "
        f"{points.cap}. A hit point costs {points.hit_point_cost}, a spell point {points.spell_point_cost}.",
        "\n".join(f"{bold(rank.name)} from {counted(rank.points, 'point')}" for rank in rules.ranks),
        f"Fighters may be {counted(limits.rank_gap, 'rank')} apart. At that gap the higher winner gets half the "
        "points, and the lower winner one more.",
        "If both fall, the less hurt wins the purse, with no points. In a draw both get it.",
        f"Two members get {counted(limits.ranked_fights, 'ranked fight')} in {limits.ranked_hours} hours. "
        "**Sparring** is always open, pays nothing and uses nothing up.",
    )


def _classes(rules: Ruleset) -> str:
    def describe(key: str) -> str:
        class_ = rules.classes[key]
        lines = [bold(class_.name), *stat_lines(rules, stats_of(rules, "", starting_build(rules, key), 0))]
        if class_.spells:
            lines.append("-# " + plain(", ".join(rules.spells[spell].name for spell in class_.spells)))
        return "\n".join(lines)

    return paragraphs(*map(describe, rules.classes), f"-# {SCORE_LEGEND}")


def _spells(rules: Ruleset) -> str:
    return "\n".join(
        f"{bold(spell.name)} · {spell_cost(spell)}\n-# {effects_text(rules, spell)}" for spell in rules.spells.values()
    )


def _specs(rules: Ruleset) -> str:
    return paragraphs(
        "Specs are items and powers. Your opponent learns how many you have, not which. Using one needs no roll "
        "and cannot be disrupted. After a ranked fight, a used one is gone.",
        "\n".join(f"{bold(spec.name)}\n-# {plain(spec_text(rules, spec))}" for spec in rules.specs.values()),
    )


TOPICS: dict[str, tuple[str, Callable[[Ruleset], str]]] = {
    "round": ("A round", _round),
    "magic": ("Casting and damage", _magic),
    "rewards": ("Gold and ranks", _rewards),
    "classes": ("Classes", _classes),
    "spells": ("Spells", _spells),
    "specs": ("Specs", _specs),
}


def rules_card(rules: Ruleset, topic: str) -> Card:
    title, write = TOPICS[topic]
    options = [Option(key, name, chosen=key == topic) for key, (name, _) in TOPICS.items()]
    return Card(write(rules), title, Colour.INFO, rows=[[menu("Topic", TURN_TO, options)]])
