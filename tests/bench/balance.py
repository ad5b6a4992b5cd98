"""Measures the standard ruleset against its targets, and writes the figures into docs/balance.md."""

import argparse
import os
import platform
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from bot.arena.computer import easy
from bot.arena.rules.actions import MoveKind
from bot.arena.rules.fighter import stock_fighter
from bot.arena.rules.ruleset import standard_source
from bot.arena.rulesets.parser import parse
from bot.arena.simulation.command import as_heat_map
from bot.arena.simulation.league import Contender, Series, play_all, play_league
from tests.arena.computer import baselines
from tests.docs.markdown import table

PAGE = Path(__file__).parents[2] / "docs" / "balance.md"
MARK = "<!-- `make balance` writes all that follows. -->"
SOURCE = standard_source()
RULES = parse(SOURCE)
NAMES = {key: class_.name for key, class_ in RULES.classes.items()}
RANKS = [rank for rank in RULES.ranks if rank.name in ("Apprentice", "Master", "Champion")]
PLANS = {
    "Close in": baselines.close_in,
    "Shoot": baselines.shoot,
    "Stall": baselines.stall,
    "Chain Hold": baselines.chain_hold,
}


def percent(share):
    return f"{share * 100:.1f}"


def span(shares):
    return f"{percent(min(shares))} to {percent(max(shares))}"


def stock(key, rank):
    return Contender(stock_fighter(RULES, key, rank.points))


def against_plans(fights, seed):
    pairs = {
        (rank.name, name, key): (stock(key, rank), replace(stock(key, rank), choose=plan))
        for rank in RANKS
        for name, plan in (PLANS | {"Easy computer": easy.choose}).items()
        for key in NAMES
    }
    return play_all(SOURCE, pairs, fights, seed)


def targets(league, beaten):
    """Each with what was measured, and whether that meets it."""
    fields = [league.against_field(key).share for key in NAMES]
    pairings = [league.between(*pair).share for pair in combinations(NAMES, 2)]
    most = max(max(pairings), 1 - min(pairings))
    closing = sum((beaten[league.rank.name, "Close in", key] for key in NAMES), Series()).share
    best_plan = max(1 - beaten[league.rank.name, plan, key].share for plan in PLANS for key in NAMES)
    known = {spell for key in NAMES for spell in stock(key, league.rank).entrant.stats.spells}
    cast = {spell for _, kind, spell in league.total.moves if kind is MoveKind.CAST}
    return {
        "Each class wins 45 to 55% against the field": (span(fields), min(fields) >= 0.45 and max(fields) <= 0.55),
        "No pairing is outside 35 to 65%": (span([1 - most, most]), most <= 0.65),
        "The median fight lasts 5 to 14 rounds": (f"{league.median_rounds:g}", 5 <= league.median_rounds <= 14),
        "Hard beats Close in at least 65% of the time": (percent(closing), closing >= 0.65),
        "No plan wins over 45% in any class": (percent(best_plan), best_plan <= 0.45),
        "Every spell is chosen": (f"{len(cast)} of {len(known)}", cast == known),
    }


def league_table(league):
    rows = [
        [
            name,
            *("" if other == key else percent(league.between(key, other).share) for other in NAMES),
            f"**{percent(league.against_field(key).share)}**",
        ]
        for key, name in NAMES.items()
    ]
    return f"### {league.rank.name}\n\n" + table(["", *NAMES.values(), "Field"], rows)


def across_ranks(fights, seed):
    """Every class against every class, a few fights each."""
    gaps = [(low, high) for n, low in enumerate(RULES.ranks) for high in RULES.ranks[n + 1 : n + 3]]
    pairs = {
        (low.name, high.name, one, other): (stock(one, high), stock(other, low))
        for low, high in gaps
        for one in NAMES
        for other in NAMES
    }
    results = play_all(SOURCE, pairs, -(-fights // len(NAMES) ** 2), seed)
    shares = {
        (low, high): sum((series for key, series in results.items() if key[:2] == (low.name, high.name)), Series())
        for low, high in gaps
    }
    rows = [[low.name, *(percent(one.share) for gap, one in shares.items() if gap[0] is low)] for low in RULES.ranks]
    return rows[:-1]


def with_weapons(fights, seed):
    """Each weapon in the hands of the first class that may buy it, against the other classes with their kit."""
    rank, pairs = RULES.ranks[-1], {}
    for weapon, entry in RULES.weapons.items():
        if key := next((key for key, class_ in RULES.classes.items() if weapon in class_.armory), None):
            kit = stock(key, rank).entrant
            change = {"missile": weapon, "missiles": entry.missiles} if entry.missiles else {"melee": weapon}
            armed = Contender(replace(kit, stats=replace(kit.stats, **change)))
            pairs |= {(entry.name, NAMES[key], other): (armed, stock(other, rank)) for other in NAMES if other != key}
    results = play_all(SOURCE, pairs, -(-fights // (len(NAMES) - 1)), seed)
    return [
        [*holder, percent(sum((series for key, series in results.items() if key[:2] == holder), Series()).share)]
        for holder in dict.fromkeys(key[:2] for key in results)
    ]


def spell_use(leagues):
    """The largest share of one class's moves, at any of the ranks."""
    best = Counter()
    for league in leagues:
        moves, totals = league.total.moves, Counter()
        for (key, _, _), times in moves.items():
            totals[key] += times
        for (key, kind, spell), times in moves.items():
            if kind is MoveKind.CAST:
                best[spell] = max(best[spell], times / totals[key])
    return ", ".join(f"{RULES.spells[spell].name} {percent(share)}" for spell, share in best.most_common())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    fights, seed = vars(parser.parse_args()).values()
    leagues = [play_league(SOURCE, RULES, rank, fights, seed) for rank in RANKS]
    beaten = against_plans(fights, seed)
    verdicts = [targets(league, beaten) for league in leagues]
    summary = [
        [target, *(found if met else f"**{found}, missed**" for found, met in (each[target] for each in verdicts))]
        for target in verdicts[0]
    ]
    plan_rows = [
        [rank, plan, *(percent(beaten[rank, plan, key].share) for key in NAMES)]
        for rank, plan in dict.fromkeys(key[:2] for key in beaten)
    ]
    machine = f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores"
    sections = [
        f"## Targets\n\nSeed {seed}, {fights} fights a pairing, {machine}. Draws count half.",
        table(["Target", *(rank.name for rank in RANKS)], summary),
        "## Class against class\n\nHow often the row beats the column.",
        f"![A heat map of the {RANKS[0].name} table below](images/balance.png)",
        *map(league_table, leagues),
        "## Against fixed plans\n\nHow often the hard computer wins a mirror match.",
        table(["Rank", "Plan", *NAMES.values()], plan_rows),
        "## Across ranks\n\nHow often the higher fighter wins, over all pairings of classes.",
        table(["Lower fighter", "One rank up", "Two ranks up"], across_ranks(fights, seed)),
        "## Weapons\n\nHow often a Champion with the weapon beats the other classes with their kit.",
        table(["Weapon", "Class", "Wins"], with_weapons(fights, seed)),
        "## Spells\n\nThe largest share of a class's moves that each spell takes, at any of the three ranks.",
        spell_use(leagues) + ".",
    ]
    PAGE.write_text("\n\n".join([PAGE.read_text("utf-8").partition(MARK)[0] + MARK, *sections]) + "\n", "utf-8")
    (PAGE.parent / "images" / "balance.png").write_bytes(as_heat_map(leagues[0]))
    print(sections[1])
    return 0 if all(met for each in verdicts for _, met in each.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
