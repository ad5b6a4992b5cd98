"""A turn takes at most five clicks: Roll or Double, three picks, and Confirm."""

from functools import cache
from random import Random

from bot.games.backgammon.rules.notation import next_choices
from bot.games.backgammon.rules.position import START, after, decode, is_complete, plays
from bot.games.backgammon.rules.state import Action, Phase
from tests.games.backgammon.tables import GAME, begun, table
from tests.games.backgammon.test_plays import ROWS


def picks(now):
    parts, wholes = next_choices(now.position, now.roll, now.draft)
    return [Action("draft", *GAME.awaited(now), play=now.draft + rest) for rest in parts + wholes]


def explore(position, roll):
    """The most picks that any way through the menus takes, and all the positions that they reach."""
    reached = set()

    @cache
    def longest(now):
        if not (onward := picks(now)):
            assert is_complete(position, roll, now.draft), "the menus led to a dead end"
            reached.add(after(position, now.draft))
            return 0
        return 1 + max(longest(GAME.apply(now, pick, None)[0]) for pick in onward)

    return longest(table(phase=Phase.MOVING, position=position, roll=roll)), reached


def test_every_way_through_the_menus_ends_in_three_picks_and_they_reach_every_play():
    cases = [(decode(id_), (one, other)) for id_, one, other, count in ROWS if 0 < count <= 40]
    cases += [(START, (2, 2)), (START, (6, 5))]
    assert sum(roll[0] == roll[1] for _, roll in cases) > 5
    lengths = set()
    for position, roll in cases:
        length, reached = explore(position, roll)
        assert reached == set(plays(position, roll))
        lengths.add(length)
    assert max(lengths) == 3


def test_no_turn_of_whole_games_takes_over_five_clicks_even_one_die_at_a_time():
    rng, turns = Random(1), []
    for seed in range(4):
        play, clicks = begun(seed), 0
        while (now := play.state).is_playing:
            [player] = GAME.awaited(now)
            if not now.roll:
                action = Action("roll", player)
            elif onward := picks(now):
                action = min(onward, key=lambda pick: (len(pick.play), rng.random()))
            else:
                action = Action("move", player, play=now.draft)
            clicks += 1
            if any(event.type == "moved" for event in play.apply(action).events):
                turns.append(clicks)
                clicks = 0
    assert max(turns) == 5
