"""Each edge is found by playing every roll at a real table and counting chips."""

import csv
from copy import copy
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from bot.games.craps.rules import bets
from bot.games.craps.rules.bets import (
    LAYOUT,
    POINTS,
    Bet,
    BetType,
    OddsLimit,
    bet_by_key,
    edge,
    edge_with_odds,
    next_exact_stake,
)
from tests.games.craps.scripted_table import ADA, ScriptedTable

with (Path(__file__).parent / "craps_edges.tsv").open() as file:
    REFERENCE = {row["bet"]: Fraction(row["edge"]) for row in csv.DictReader(file, delimiter="\t")}

ROLLS = list(product(range(1, 7), repeat=2))
RICH = 100_000
HOPS = [bet.key for bet in LAYOUT if bet.sort is BetType.HOP]
PAIRS = ("4/10", "5/9", "6/8")


def both(sort, pair):
    return [sort + number for number in pair.split("/")]


PLAIN = {
    "pass": ["pass", "come"],
    "dont pass bar 12 (push counted)": ["dont_pass", "dont_come"],
    **{f"place {pair}": both("place", pair) for pair in PAIRS},
    **{f"{sort} {pair} vig up front (per bet+vig)": both(sort, pair) for sort in ("buy", "lay") for pair in PAIRS},
    **{f"hard {pair}": both("hard", pair) for pair in ("4/10", "6/8")},
    **{pair: both("total", pair) for pair in ("2/12", "3/11")},
    "big 6/8": both("big", "6/8"),
    "field": ["field"],
    "any seven": ["total7"],
    "any craps": ["any_craps"],
    "horn": ["horn"],
    "hop hard": [key for key in HOPS if key[-1] == key[-2]],
    "hop easy": [key for key in HOPS if key[-1] != key[-2]],
}
BACKED = {f"pass + {limit} odds (per total staked)": limit for limit in ("1x", "2x", "3-4-5x")}


def table_with(key, stake=600, odds="3-4-5x"):
    game = ScriptedTable(odds=odds)
    if "pass" not in key:
        game.bet("field")
        game.roll(4)
    game.give(RICH)
    game.bet(key, stake)
    return game


def endings(game, back=None):
    """Each way for the bets to be decided: its chance, the chips put down, the chips gained, and the last total."""
    branches = []
    for faces in ROLLS:
        after = copy(game)
        if after.roll(faces):
            branches.append([(1, RICH - game.chips(), after.table.seat(ADA).worth - RICH, sum(faces))])
        elif after.bets() != game.bets():
            if back:
                back(after)
            branches.append(endings(after))
    return [(Fraction(chance, len(branches)), *rest) for branch in branches for chance, *rest in branch]


def counted_edge(ways):
    return -sum(chance * gain for chance, _, gain, _ in ways) / sum(chance * staked for chance, staked, *_ in ways)


def full_odds(game):
    game.do("odds")


@pytest.mark.parametrize("row", PLAIN)
def test_the_table_pays_and_shows_the_reference_edge(row):
    for key in PLAIN[row]:
        assert counted_edge(endings(table_with(key))) == edge(bet_by_key(key)) == REFERENCE[row], key


@pytest.mark.parametrize(("row", "limit"), BACKED.items())
def test_full_odds_lower_the_edge_of_pass(row, limit):
    counted = counted_edge(endings(table_with("pass", odds=limit), full_odds))
    assert counted == edge_with_odds(Bet(BetType.PASS), OddsLimit(limit)) == REFERENCE[row]


def test_the_edges_that_the_reference_lacks():
    for number, due in zip(POINTS, (33, 40, 55, 55, 40, 33), strict=True):
        key = f"place_to_lose{number}"
        assert counted_edge(endings(table_with(key, 440))) == edge(bet_by_key(key)) == Fraction(1, due)
    assert {edge(bet) for bet in LAYOUT if bet.is_odds} == {0}
    laid = counted_edge(endings(table_with("dont_pass"), full_odds))
    assert laid == edge_with_odds(Bet(BetType.DONT_PASS), OddsLimit.THREE_FOUR_FIVE) == Fraction(3, 1100)


def test_the_other_rows_are_house_rules_one_change_away_from_ours(monkeypatch):
    def full_double(game):
        game.bet(f"pass_odds{game.table.point}", 250 if game.table.point in (6, 8) else 200)

    dont = endings(table_with("dont_pass"))
    found = {
        "dont pass bar 12 (push excluded)": counted_edge([way for way in dont if way[2]]),
        "dont pass 12 wins": counted_edge([(p, staked, gain or staked, total) for p, staked, gain, total in dont]),
        "pass + full double odds (per total staked)": counted_edge(endings(table_with("pass", 100, "3x"), full_double)),
    }
    for sort, pair in product(("buy", "lay"), PAIRS):
        ways = endings(table_with(both(sort, pair)[0]))
        refunded = [(chance, 600, max(gain, -600), total) for chance, _, gain, total in ways]
        found[f"{sort} {pair} vig on win (per bet)"] = counted_edge(refunded)
    monkeypatch.setitem(bets._FIELD, 12, 3)
    found["field 12 triple"] = counted_edge(endings(table_with("field")))
    assert found == {row: due for row, due in REFERENCE.items() if row not in PLAIN | BACKED}


def test_no_small_stake_rounds_the_edge_away():
    for bet in (bet for bet in LAYOUT if bet.sort in (BetType.BUY, BetType.LAY)):
        for stake in range(2, 130):
            gains = [back - bets.cost(bet, stake) for f in ROLLS if (back := bets.payout(bet, stake, f)) is not None]
            assert sum(gains) < 0, (bet, stake)


@pytest.mark.parametrize(("key", "exact"), [("pass", 10), ("place6", 12), ("horn", 12), ("buy4", 20), ("lay4", 40)])
def test_the_next_stake_that_pays_in_full(key, exact):
    assert next_exact_stake(bet_by_key(key), 10) == exact
