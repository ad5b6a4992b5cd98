"""The pool, and who gets what out of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.arena.rules.actions import Bet, CallOff, Forfeit, Lapse, Ready, Withdraw
from bot.arena.rules.state import Competition, CompetitionKind, Phase
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import A_FIRST, ATTACK, PASS, TIE, A, B, ScriptedFight, entrant

STAKES = [(0, 10), (0, 30), (1, 60)]


def backed(stakes, *, ready=True):
    """`stakes` are a side and gold each. Either fighter falls to one blow."""
    ring = ScriptedFight(entrant("warrior", hp=1), entrant("warrior", hp=1), ready=False)
    for bettor, (side, gold) in enumerate(stakes, 10):
        ring.do(Bet(bettor, bettor, side, gold))
    for player in (A, B) if ready else ():
        ring.do(Ready(player))
    return ring


def a_wins(ring):
    ring.round(ATTACK, PASS, dice=[*A_FIRST, 15, 1])
    return returns(ring)


def both_fall(ring):
    ring.round(ATTACK, ATTACK, dice=[*TIE, 15, 1, 15, 1])
    return returns(ring)


def returns(ring):
    return [gold for _, gold in ring.view().pool.returns]


def test_the_winning_side_shares_the_pool_by_stake():
    assert a_wins(backed(STAKES)) == [25, 75, 0]


def test_shares_are_rounded_down():
    assert a_wins(backed([(0, 1), (0, 2), (1, 7)])) == [3, 6, 0]


def test_in_a_draw_each_bet_gets_half_of_what_it_would_have_won():
    assert both_fall(backed(STAKES)) == [12, 37, 50]


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("end", [a_wins, both_fall])
def test_with_one_side_empty_the_stakes_come_back(side, end):
    ring = backed([(side, 10), (side, 5)])
    assert (end(ring), ring.view().pool.void) == ([10, 5], True)


@pytest.mark.parametrize(("rounds", "paid"), [(0, [10, 30, 60]), (1, [10, 30, 60]), (2, [25, 75, 0])])
def test_a_forfeit_decides_bets_only_from_round_3(rounds, paid):
    ring = backed(STAKES)
    ring.idle(rounds)
    ring.do(Forfeit(B))
    assert returns(ring) == paid


@pytest.mark.parametrize(("action", "ready"), [(Withdraw(A), False), (Lapse(), False), (CallOff("rain"), True)])
def test_a_cancellation_returns_the_stakes(action, ready):
    ring = backed(STAKES, ready=ready)
    assert returns(ring) == []
    ring.do(action)
    assert (returns(ring), ring.view().pool.void) == ([10, 30, 60], True)


def test_the_odds_on_show_are_what_the_bet_then_gets():
    pool = backed(STAKES).view().pool
    assert (pool.total, pool.on(0), pool.on(1), pool.would_return(0, 20)) == (100, 40, 60, 40)
    assert a_wins(backed([*STAKES, (0, 20)]))[-1] == 40


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(1, 999)), max_size=8), st.sampled_from([a_wins, both_fall]))
def test_a_pool_never_pays_more_than_it_holds_and_keeps_under_a_coin_a_bet(stakes, end):
    assert 0 <= sum(gold for _, gold in stakes) - sum(end(backed(stakes))) < max(len(stakes), 1)


@pytest.mark.parametrize(
    ("bet", "reason"),
    [
        (Bet(A, 1, 1, 5), "only your own side"),
        (Bet(10, 10, 1, 5), "You have 10 gp on warrior"),
        (Bet(20, 20, 2, 5), "no such fighter"),
        (Bet(20, 20, 0, 0), "at least 1 gp"),
        (Bet(20, 20, 0, -5), "at least 1 gp"),
    ],
)
def test_bets_that_are_refused(bet, reason):
    with pytest.raises(Refusal, match=reason):
        backed(STAKES, ready=False).do(bet)


def test_only_an_announced_ranked_duel_takes_bets():
    sparring, group = (
        ScriptedFight("mage", "mage", ready=False, ranked=False),
        ScriptedFight(*[entrant("mage", gold=10)] * 3, ready=False),
    )
    for ring in (ScriptedFight("mage", ready=False), sparring, group):
        with pytest.raises(Refusal, match="Only an announced, ranked duel"):
            ring.do(Bet(20, 20, 0, 5))
    with pytest.raises(Refusal, match="closed"):
        backed([]).do(Bet(20, 20, 0, 5))


def test_on_a_night_bets_stay_open_for_30_seconds_after_ready():
    ring = backed([], ready=False)
    ring.fight.competition = Competition(CompetitionKind.NIGHT, 1, "Fight 1")
    for action in (Ready(A), Ready(B), Bet(20, 20, 0, 5)):
        ring.do(action)
    assert (ring.fight.phase, ring.game.wait(ring.fight).seconds, ring.view().payments) == (Phase.BETTING, 30, [])
    ring.do(Lapse())
    assert (ring.fight.round, ring.view().takes_bets, ring.a.lapses) == (1, False, 0)
