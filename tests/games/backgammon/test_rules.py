from dataclasses import replace
from random import Random

import pytest

from bot.core.errors import Refusal
from bot.games.backgammon.match_type import BackgammonMatchType
from bot.games.backgammon.rules.game import DAY, decisions
from bot.games.backgammon.rules.notation import parse_play
from bot.games.backgammon.rules.position import CHECKERS, START, Step
from bot.games.backgammon.rules.state import Action, Ending, Moved, Opening, Phase, Scored, Table, Terms
from bot.matches.game import Playthrough
from tests.games.backgammon.tables import GAME, begun, position, table
from tests.scripted_dice import Script


def do(now, type_, *faces, by=None, play=()):
    dice = Script(*faces)
    now, _ = GAME.apply(now, Action(type_, by or next(iter(GAME.awaited(now)), 0), play=play), dice)
    assert not dice.left
    return now


def move(now, typed, *faces):
    return do(now, "move", *faces, play=parse_play(now.position, now.roll, typed))


def opened(*faces, **terms):
    now = Table(Terms(**terms))
    for player in range(1, now.terms.seats):
        now = do(now, "join", by=player)
    return do(now, "join", *faces, by=now.terms.seats)


def scores(now):
    return [seat.score for seat in now.seats]


def test_the_higher_opening_die_starts_with_both_and_ties_roll_again():
    now = opened(4, 4, 1, 3)
    assert (GAME.awaited(now), now.roll, decisions(now)) == ([2], (3, 1), [])


def test_the_opening_roll_may_only_pick_the_starter_or_be_rerolled_once():
    assert opened(5, 2, 6, 6, opening=Opening.STARTER_ONLY).roll == (6, 6)
    now = opened(5, 2, opening=Opening.MAY_REROLL, roll_over=True)
    assert decisions(now) == ["reroll"]
    assert "reroll" not in decisions(do(move(now, "13/8 13/11"), "roll", 2, 1))
    again = do(now, "reroll", 4, 4)
    assert (again.roll, decisions(again)) == ((4, 4), ["roll_over"])


def test_a_draft_can_be_undone_and_gains_no_time():
    now = opened(3, 1)
    drafted = do(now, "draft", play=(Step(8, 3),))
    assert (drafted.draft, drafted.step, drafted.position) == ((Step(8, 3),), now.step, START)
    assert do(drafted, "draft") == now
    with pytest.raises(Refusal, match="not a whole"):
        do(drafted, "move", play=drafted.draft)
    for illegal in [(Step(13, 1),), (Step(8, 2),), (Step(8, 3), Step(8, 3)), (Step(99, 3),)]:
        with pytest.raises(Refusal, match="not a legal move"):
            do(now, "draft", play=illegal)


@pytest.mark.parametrize(("player", "words"), [(2, "not your turn"), (9, "not in this game")])
@pytest.mark.parametrize("type_", ["roll", "double", "draft", "move"])
def test_only_the_player_on_turn_plays(type_, player, words):
    with pytest.raises(Refusal, match=words):
        do(table(), type_, by=player)


def test_the_cube_changes_hands_and_whoever_cannot_double_rolls_unasked():
    now = do(do(table(), "double"), "take", 3, 1)
    assert (now.cube, now.cube_owner, GAME.awaited(now)) == (2, 1, [1])
    now = move(now, "8/5 6/5")
    assert decisions(now) == ["roll", "double"]
    assert move(do(now, "roll", 4, 2), "8/4 6/4", 6, 5).roll == (6, 5)
    assert scores(do(do(now, "double"), "drop")) == [0, 2]
    assert not table(cube=64, cube_owner=0).may_double


def test_a_beaver_redoubles_and_keeps_the_cube_but_only_by_option_and_up_to_64():
    with pytest.raises(Refusal, match="cannot do that now"):
        do(do(table(), "double"), "beaver")
    now = do(do(table(terms=Terms(beaver=True)), "double"), "beaver", 3, 1)
    assert (now.cube, now.cube_owner, GAME.awaited(now)) == (4, 1, [1])
    assert decisions(do(table(terms=Terms(beaver=True), cube=32, cube_owner=0), "double")) == ["take", "drop"]


def test_forced_moves_and_dances_play_themselves():
    now = table(position=position({25: 1, 13: 2}, {19: 2, 20: 2, 8: 2}))
    assert do(now, "roll", 6, 5).story == (Moved(0, (6, 5), "", forced=True),)
    now = do(table(position=position({25: 2}, {8: 2})), "roll", 6, 5)
    assert (now.story, GAME.awaited(now)) == ((Moved(0, (6, 5), "bar/20 bar/19", forced=True),), [2])


@pytest.mark.parametrize(("theirs", "points"), [({24: 14}, 4), ({18: 15}, 8), ({18: 14, 6: 1}, 12)])
def test_the_winner_scores_the_cube_times_one_two_or_three(theirs, points):
    now = table(position=position({1: 1}, theirs), cube=4)
    assert scores(do(now, "roll", 2, 1)) == [points, 0]
    assert scores(do(now, "resign", by=2)) == [points, 0]
    assert scores(do(do(now, "double"), "resign")) == [4, 0]


def test_resigning_early_costs_a_single_game():
    assert scores(do(table(cube=2), "resign", by=2)) == [2, 0]


def test_a_roll_over_is_for_either_roll_once_and_allows_no_double_in_between():
    now = do(opened(2, 1, roll_over=True), "roll_over", 3, 1)
    assert (now.roll, decisions(now)) == ((3, 1), [])
    now = move(now, "8/5 6/5")
    assert [event.type for event in now.story] == ["rejected", "moved"]
    assert decisions(now) == ["roll", "double", "roll_over"]
    now = do(now, "roll_over", 6, 2)
    assert (now.position, now.roll, GAME.awaited(now), now.roll_overs) == (START, (6, 2), [1], ())


def test_a_roll_over_holds_up_a_dance_and_the_last_roll():
    now = do(table(position=position({25: 1}, {19: 2}), roll_overs=(0,)), "roll", 6, 6)
    assert decisions(now) == ["roll_over"]
    assert GAME.awaited(do(now, "move")) == [2]
    now = do(table(position=position({6: 2}), roll_overs=(1,)), "roll", 6, 6)
    assert decisions(now) == ["roll_over", "concede"]
    assert scores(do(now, "concede")) == [1, 0]
    assert do(now, "roll_over", 2, 1).position.mine[6] == 2


@pytest.mark.parametrize(("mine", "is_over"), [({2: 1, 1: 1}, True), ({3: 1}, True), ({2: 2}, False), ({4: 1}, False)])
def test_nobody_is_offered_a_roll_over_of_a_last_roll_that_could_not_miss(mine, is_over):
    now = do(table(position=position(mine), roll_overs=(1,)), "roll", 6, 5)
    assert now.phase is (Phase.OVER if is_over else Phase.BEATEN)


def test_a_chouette_rotates_and_each_teammate_scores_the_teams_points():
    now = opened(1, 3, chouette=True)
    suggested = do(now, "draft", by=3, play=(Step(8, 3), Step(6, 1)))
    for type_ in ("move", "resign"):
        with pytest.raises(Refusal, match="Your captain"):
            do(suggested, type_, by=3, play=suggested.draft)
    roles = [(now.team(0), now.team(1))]
    now = do(replace(now, cube=2), "resign", 2, 1, by=1)
    assert (scores(now), now.cube, now.position) == ([0, 2, 2], 1, START)
    roles.append((now.team(0), now.team(1)))
    now = do(now, "resign", 2, 1, by=3)
    roles.append((now.team(0), now.team(1)))
    assert roles == [((0,), (1, 2)), ((1,), (2, 0)), ((2,), (0, 1))]
    now = do(now, "resign", by=1)
    assert (scores(now), now.phase) == ([0, 3, 3], Phase.OVER)


def test_a_lapsed_turn_is_played_and_the_third_in_a_row_forfeits():
    now = do(do(opened(3, 1), "draft", play=(Step(24, 1),)), "lapse")
    assert "24/" in now.story[-1].play
    now = do(move(do(now, "roll", 4, 2), "8/4 6/4"), "lapse", 6, 1)
    assert (now.story[-1].play, GAME.awaited(now)) == ("13/7 8/7", [2])
    now = move(do(now, "roll", 5, 3), "8/3 6/3")
    assert do(now, "lapse").story[-1] == Scored((1,), 0, Ending.LAPSED, 1, 1)
    assert do(now, "roll", 2, 1).seats[0].lapses == 0


def test_a_game_that_both_have_left_has_no_winner():
    play = begun(1)
    while play.state.is_playing:
        play.apply(GAME.timeout(play.state))
    assert scores(play.state) == [0, 0]


def test_a_turn_has_minutes_between_members_an_hour_alone_and_days_in_slow_play():
    assert GAME.wait(opened(2, 1)) == (180, True)
    assert GAME.wait(do(do(Table(), "join", by=1), "play_computer", 2, 1, by=1)) == (3600, True)
    assert GAME.wait(opened(2, 1, days=3)) == (3 * DAY, True)


@pytest.mark.parametrize("seed", range(5))
def test_any_game_ends_keeps_its_checkers_survives_storage_and_replays(seed):
    rng, kind = Random(seed), BackgammonMatchType
    play = begun(seed, Terms(seed % 2 == 1, True, rng.choice(list(Opening)), chouette=seed == 3))
    replay, log = begun(seed, play.state.terms), []
    while (now := play.state).is_playing:
        legal = [one for one in GAME.legal(now, *GAME.awaited(now)) if one.type != "double" or rng.random() < 0.05]
        log.append(play.apply(GAME.timeout(now) if rng.random() < 0.03 else rng.choice(legal)))
        assert [sum(side) for side in play.state.position] == [CHECKERS] * 2
        assert play.state.step > now.step
        stored = kind.states.validate_json(kind.states.dump_json(play.state))
        assert stored == play.state
        play = Playthrough(GAME, stored, play.seed, play.version, play.dice_drawn)
    replay.apply_all(kind.actions.validate_json(kind.actions.dump_json(entry.action)) for entry in log)
    assert replay.state == play.state
