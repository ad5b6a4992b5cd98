"""Who meets whom in a tournament, at every size."""

from itertools import combinations
from random import Random

import pytest

from bot.arena.tournaments.brackets import Bracket, Format, Verdict
from bot.arena.tournaments.rules import Entry, Tournament, TournamentOptions
from bot.core.errors import Refusal

KNOCKOUT, LEAGUE = Format.ELIMINATION, Format.ROUND_ROBIN


def played(format_, size, pick=min):
    bracket = Bracket.create(format_, size)
    while places := bracket.playable():
        tie = bracket.ties[places[0]]
        bracket.win(tie, pick(tie.seeds))
    return bracket


def tie_of(bracket, *seeds):
    return next(tie for tie in bracket.ties if set(tie.seeds) == set(seeds))


def test_the_draw_for_eight():
    assert [tie.sides for tie in Bracket.create(KNOCKOUT, 8).rounds[0]] == [[0, 7], [3, 4], [1, 6], [2, 5]]


@pytest.mark.parametrize("size", range(3, 65))
def test_the_best_seeds_get_the_byes_and_meet_as_late_as_they_can(size):
    bracket, lines = played(KNOCKOUT, size), next(lines for lines in (4, 8, 16, 32, 64) if lines >= size)
    assert sorted(seed for tie in bracket.rounds[0] for seed in tie.seeds) == list(range(size))
    assert sorted(tie.winner for tie in bracket.ties if tie.verdict is Verdict.BYE) == list(range(lines - size))
    assert sum(tie.verdict is Verdict.FOUGHT for tie in bracket.ties) == size - 1
    for number, ties in enumerate(bracket.rounds[1:], 1):
        left = lines >> number
        assert sorted(sorted(tie.sides) for tie in ties) == [[seed, left - 1 - seed] for seed in range(left // 2)]
    assert (bracket.is_over, bracket.podium()) == (True, [0, 1])


@pytest.mark.parametrize("size", range(3, 9))
def test_in_a_round_robin_all_meet_once_and_nobody_twice_in_a_round(size):
    bracket = played(LEAGUE, size, max)
    assert sorted(tuple(tie.sides) for tie in bracket.ties) == list(combinations(range(size), 2))
    assert len(bracket.rounds) == size - 1 + size % 2
    assert all(len({seed for tie in ties for seed in tie.seeds}) == size // 2 * 2 for ties in bracket.rounds)
    assert [(seed, bracket.points()[seed]) for seed in bracket.table()] == [(n, 2 * n) for n in reversed(range(size))]


@pytest.mark.parametrize(("format_", "sizes"), [(KNOCKOUT, range(3, 65, 3)), (LEAGUE, range(3, 9))])
def test_any_run_of_results_and_departures_comes_to_an_end(format_, sizes):
    for size in sizes:
        rng, bracket = Random(size), Bracket.create(format_, size)
        while places := bracket.playable():
            tie, chance = bracket.ties[rng.choice(places)], rng.random()
            assert not set(tie.seeds) & set(bracket.gone)
            if chance < 0.2:
                bracket.give_up(rng.choice([seed for seed in range(size) if bracket.is_in(seed)]))
            elif chance < 0.5:
                bracket.walk_over(tie, rng.sample(tie.seeds, rng.randrange(2)))
            elif chance < 0.7:
                bracket.draw(tie)
            else:
                bracket.win(tie, rng.choice(tie.seeds))
        assert bracket.is_over
        assert not set(bracket.podium()) & set(bracket.gone)


def test_a_drawn_elimination_tie_is_fought_again_and_the_third_draw_goes_to_the_higher_seed():
    bracket = Bracket.create(KNOCKOUT, 3)
    tie = tie_of(bracket, 1, 2)
    for _ in range(3):
        assert bracket.playable() == [1]
        bracket.draw(tie)
    assert (tie.verdict, bracket.ties[-1].sides, bracket.has_won_a_fight(1)) == (Verdict.BY_SEED, [0, 1], False)


def test_a_tie_that_nobody_came_to_gives_the_next_a_walkover_and_no_runner_up():
    bracket = Bracket.create(KNOCKOUT, 4)
    bracket.walk_over(tie_of(bracket, 0, 3), [])
    bracket.win(tie_of(bracket, 1, 2), 2)
    assert [tie.verdict for tie in bracket.ties] == [Verdict.NOBODY, Verdict.FOUGHT, Verdict.WALKOVER]
    assert bracket.podium() == [2]


def test_one_who_gives_up_while_waiting_for_an_opponent_is_out_at_once():
    bracket = Bracket.create(KNOCKOUT, 3)
    bracket.give_up(0)
    assert not bracket.is_in(0)
    bracket.win(tie_of(bracket, 1, 2), 2)
    assert (bracket.ties[-1].verdict, bracket.podium()) == (Verdict.WALKOVER, [2])


def test_level_fighters_are_parted_by_their_own_tie_and_then_by_seed():
    bracket = Bracket.create(LEAGUE, 4)
    for winner, loser in [(3, 0), (3, 1), (2, 3), (0, 1), (0, 2), (1, 2)]:
        bracket.win(tie_of(bracket, winner, loser), winner)
    assert bracket.table() == [3, 0, 1, 2]
    bracket = Bracket.create(LEAGUE, 3)
    for tie in bracket.ties:
        bracket.draw(tie)
    assert (bracket.table(), dict(bracket.points())) == ([0, 1, 2], {0: 2, 1: 2, 2: 2})


@pytest.mark.parametrize(("format_", "most"), [(KNOCKOUT, 64), (LEAGUE, 8)])
def test_a_tournament_fills_up(format_, most):
    tournament = Tournament(TournamentOptions("Cup", format_, 20), 0)
    for member in range(most):
        tournament.enter(Entry(member, member, "name"))
    with pytest.raises(Refusal, match=f"full, with {most}"):
        tournament.enter(Entry(99, 99, "late"))


def test_the_names_of_the_rounds_and_the_winner_has_the_odd_coin():
    entries, bracket = [Entry(n, n, "name", paid=21) for n in range(9)], played(KNOCKOUT, 9)
    tournament = Tournament(TournamentOptions("Cup", KNOCKOUT, 21), 0, entries=entries, bracket=bracket)
    names = [tournament.round_name(ties[0]) for ties in bracket.rounds]
    assert names == ["Round 1", "Quarter-final", "Semi-final", "Final"]
    assert tournament.shares(30) == [(0, 133), (1, 56)]
