from random import Random

import pytest

from bot.core.errors import Refusal
from bot.games.craps.match_type import CrapsMatchType
from bot.games.craps.rules.bets import LAYOUT, bet_by_key
from bot.games.craps.rules.game import Craps, next_hand
from bot.games.craps.rules.state import MAX_PLAYERS, Action, Decided, Ending, Rolled, Table
from tests.games.craps.scripted_table import ADA, BEN, CY, ScriptedTable


def on_point(point, *players, odds="3-4-5x", line="pass"):
    game = ScriptedTable(*players, odds=odds)
    game.bet(line)
    game.roll(point)
    return game


@pytest.mark.parametrize(("total", "right", "wrong"), [(7, 10, -10), (11, 10, -10), (2, -10, 10), (12, -10, 0)])
def test_the_come_out_roll(total, right, wrong):
    game = ScriptedTable()
    game.bet("pass")
    game.bet("dont_pass")
    assert game.roll(total) == {"pass": right, "dont_pass": wrong}
    assert (game.table.point, game.ended) == (0, [])


def test_making_the_point_keeps_the_dice_and_a_seven_out_passes_them():
    game = on_point(6, ADA, BEN)
    game.do("odds")
    assert game.roll(11, 2, 8, 6) == {"pass6": 10, "pass_odds6": 60}
    assert (game.table.point, game.table.shooter) == (0, ADA)
    game.do("repeat")
    assert game.roll(4, 7) == {"pass4": -10}
    assert (game.ended[0].ending, game.ended[0].seat(ADA).hand_net) == (Ending.SEVEN_OUT, 60)
    assert (game.table.shooter, game.table.hand, game.chips(), game.table.rolls) == (BEN, 2, 1060, ())


def test_a_come_bet_moves_in_as_the_one_before_it_is_paid():
    game = on_point(6)
    game.bet("come")
    game.roll(9)
    game.bet("come", 25)
    assert game.roll(9) == {"come9": 10}
    assert game.bets() == {"pass6": 10, "come9": 25}


def test_what_is_off_for_the_come_out():
    game = on_point(6)
    game.bet("come")
    game.bet("dont_come")
    game.roll(4)
    game.do("odds")
    for key in ("place8", "buy8", "hard8", "big8", "lay8", "place_to_lose8"):
        game.bet(key, 30)
    game.roll(6)
    right = {"come4": -10, "come_odds4": 0, "big8": -30}
    assert game.roll(7) == right | {"dont_come4": 10, "dont_come_odds4": 30, "lay8": 24, "place_to_lose8": 24}
    assert game.bets() == {"place8": 30, "buy8": 30, "hard8": 30}


def test_a_place_bet_stays_up_a_buy_comes_down_and_fractions_round_down():
    game = on_point(4)
    game.bet("place6")
    game.bet("buy6", 59)
    assert game.chips() == 1000 - 10 - 10 - 61
    assert game.roll(6) == {"place6": 11, "buy6": 70 - 2}
    assert game.bets() == {"pass4": 10, "place6": 10}


@pytest.mark.parametrize(
    ("odds", "point", "taken", "laid"),
    [("1x", 4, 10, 20), ("2x", 9, 20, 30), ("3x", 8, 30, 36), *[("3-4-5x", n, n * 10 - 10, 60) for n in (4, 5, 6)]],
)
def test_one_tap_takes_or_lays_the_most_odds(odds, point, taken, laid):
    for line, most in (("pass", taken), ("dont_pass", laid)):
        game = on_point(point, odds=odds, line=line)
        game.bet(f"{line}_odds{point}", 3)
        game.do("odds")
        assert game.bets()[f"{line}_odds{point}"] == most
        with pytest.raises(Refusal, match="already have all the odds"):
            game.do("odds")


@pytest.mark.parametrize(
    ("stake", "chips", "totals"),
    [
        (10, 1000, [12, 24]),
        (25, 1000, [24, 48]),
        (30, 1000, [30, 60]),
        (1, 1000, [6, 12]),
        (1000, 2000, [996]),
        (10, 11, [6]),
        (5, 5, [5]),
    ],
)
def test_a_quick_place_bet_goes_to_the_nearest_six_that_can_be_bet(stake, chips, totals):
    game = ScriptedTable()
    game.give(chips)
    game.do("stake", stake=stake)
    for total in totals:
        game.bet("place8", None)
        assert game.bets() == {"place8": total}


@pytest.mark.parametrize(
    ("line", "stake", "point", "chips", "odds"),
    [("pass", 25, 5, 99, 24), ("dont_pass", 5, 9, 99, 6), ("pass", 25, 6, 19, 15), ("pass", 3, 6, 99, 3)],
)
def test_one_tap_leaves_out_odds_that_would_not_be_paid_in_full(line, stake, point, chips, odds):
    game = ScriptedTable(odds="1x")
    game.bet(line, stake)
    game.roll(point)
    game.give(chips)
    game.do("odds")
    with pytest.raises(Refusal, match=r"already have all the odds|too few chips"):
        game.do("odds")
    assert game.bets()[f"{line}_odds{point}"] == odds


def test_odds_go_as_far_as_the_chips():
    game = on_point(4)
    game.bet("dont_come")
    game.roll(10)
    game.give(31)
    game.do("odds")
    assert (game.chips(), game.bets()) == (1, {"pass4": 10, "pass_odds4": 30, "dont_come10": 10})
    with pytest.raises(Refusal, match="too few chips"):
        game.do("odds")


@pytest.mark.parametrize(
    ("key", "stake", "why"),
    [
        ("pass", 10, "the point is 6. Bet Come instead"),
        ("dont_pass", 10, "Bet Don't come instead"),
        ("come5", 10, "gets its number from the dice"),
        ("come_odds5", 10, "behind a Come bet whose point is 5"),
        ("pass_odds6", 51, "With 3-4-5x odds, the most on your Pass odds is 50"),
        ("field", 0, "from 1 to 1,000"),
        ("field", 1001, "from 1 to 1,000"),
        ("field", 991, "Field takes 991, and you have 990"),
        ("buy4", 960, "1,008 with its fee"),
        ("place_to_lose4", 2, "less than a chip. Stake 3 or more"),
        ("hard5", 10, "no such bet"),
    ],
)
def test_an_illegal_bet_is_told_why(key, stake, why):
    with pytest.raises(Refusal, match=why):
        on_point(6).bet(key, stake)


def test_other_refusals():
    game = ScriptedTable(ADA, BEN)
    refused = {
        "Bet Pass instead": lambda: game.bet("come"),
        "nothing to roll for": lambda: game.do("roll"),
        "P1 has the dice": lambda: game.do("roll", BEN),
        "you have none yet": lambda: game.do("odds"),
        "had none yet": lambda: game.do("repeat"),
        "nothing on Field": lambda: game.do("take_down", bet=bet_by_key("field")),
        "you have 1,000": lambda: game.do("rebuy"),
        "no seat": lambda: game.do("leave", CY),
        "Nobody else": lambda: ScriptedTable().do("hand_on"),
        "this is now a come-out roll": lambda: game.do("bet", bet=bet_by_key("field"), point=6),
        "All 8 seats": lambda: ScriptedTable(*range(1, 9)).bet("pass", player=9),
    }
    for why, attempt in refused.items():
        with pytest.raises(Refusal, match=why):
            attempt()
    game.bet("field", 600)
    with pytest.raises(Refusal, match="room for 400 more"):
        game.bet("field", 401)


def test_taking_down_returns_odds_and_commission_but_not_a_contract():
    game = on_point(6)
    game.bet("dont_come")
    game.roll(5)
    game.do("odds")
    game.bet("buy4", 100)
    game.do("take_down", bet=bet_by_key("dont_come5"))
    assert game.bets() == {"pass6": 10, "pass_odds6": 50, "buy4": 100}
    with pytest.raises(Refusal, match="stays until 6 or 7"):
        game.do("take_down", bet=bet_by_key("pass6"))
    game.do("take_down")
    assert (game.chips(), game.bets()) == (990, {"pass6": 10})


def test_repeat_puts_back_once_what_can_be_bet_now():
    game = on_point(6)
    game.bet("come")
    game.bet("place8", 30)
    game.roll(5, 7)
    game.do("repeat")
    with pytest.raises(Refusal):
        game.do("repeat")
    assert game.bets() == {"pass": 10, "place8": 30}


def test_a_broke_player_rebuys_and_still_shows_the_loss():
    game = ScriptedTable()
    game.bet("pass", 1000)
    with pytest.raises(Refusal, match="All your chips are on the table"):
        game.bet("field")
    game.roll(2)
    with pytest.raises(Refusal, match="Rebuy gives you"):
        game.do("repeat")
    game.do("rebuy")
    assert (game.chips(), game.table.seat(ADA).net) == (1000, -1000)


def test_a_shooter_who_leaves_ends_the_hand_but_not_the_point_and_comes_back_to_the_same_chips():
    game = on_point(6, ADA, BEN)
    game.do("odds")
    game.do("leave")
    assert game.ended[0].ending is Ending.SHOOTER_LEFT
    assert (game.table.shooter, game.table.point, game.bets()) == (BEN, 6, {"pass6": 10})
    game.roll(6)
    game.bet("field")
    assert (game.chips(), game.table.seat(ADA).present) == (1000, True)


def test_the_house_plays_out_the_last_players_contract():
    game = on_point(6)
    game.do("leave", dice=(1, 1, 3, 3))
    assert (game.table.ending, game.chips(), next_hand(game.table)) == (Ending.ALL_LEFT, 1010, None)
    with pytest.raises(Refusal, match="has closed"):
        game.bet("pass")


def test_an_idle_shooter_is_rolled_for_once_and_then_loses_the_dice():
    game = ScriptedTable(ADA, BEN)
    game.bet("pass", player=BEN)
    assert game.do("lapse", dice=(2, 2)) == [Rolled((2, 2), 0, by_house=True)]
    game.do("lapse")
    assert (game.ended[0].ending, game.table.shooter, game.table.point) == (Ending.SHOOTER_IDLE, BEN, 4)


def test_a_lone_shooter_is_never_hurried_and_an_abandoned_table_closes():
    game = ScriptedTable()
    game.bet("field")
    for _ in range(9):
        game.do("lapse")
    assert game.bets() == {"field": 10}
    game.do("lapse")
    assert (game.table.ending, game.chips()) == (Ending.ABANDONED, 1000)


def test_the_dice_skip_whoever_is_away():
    game = ScriptedTable(ADA, BEN, CY)
    for _ in range(3):
        game.do("lapse")
        game.do("join", ADA)
        game.do("join", CY)
    game.do("hand_on")
    assert game.table.shooter == CY


def random_action(rng, table):
    player = rng.randint(1, 10)
    weights = {"bet": 30, "roll": 10, "odds": 4, "repeat": 3, "take_down": 3, "stake": 2, "rebuy": 3, "lapse": 2}
    [type_] = rng.choices([*weights, "leave", "hand_on"], [*weights.values(), 2 * (len(table.present) > 1), 1])
    lines = [bet for bet in LAYOUT if bet.is_line and not bet.number]
    bet = rng.choice(rng.choice([LAYOUT, lines, [bet for bet, _ in table.seat(player).wagers] or [None]]))
    stake = rng.choice([None, 1, 7, 33, 400, table.seat(player).chips])
    return Action(type_, table.shooter if type_ == "roll" else player, "Someone", bet, stake)


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_played_chips_are_conserved_and_the_table_closes_once_left_alone(seed):
    rng, game = Random(seed), Craps()

    def dice(sides):
        return rng.randint(1, sides)

    table, paid = game.apply(Table(ADA), Action("join", ADA), dice)[0], 0
    for turn in range(430):
        action = random_action(rng, table) if turn < 400 else game.timeout(table)
        try:
            after, events = game.apply(table, action, dice)
        except Refusal:
            continue
        paid += sum(event.net for event in events if isinstance(event, Decided))
        assert sum(seat.net for seat in after.seats) == paid == -after.house
        assert len(after.present) <= MAX_PLAYERS
        assert (after.step != table.step) == (action.type in ("roll", "lapse") or bool(after.ending))
        for seat in after.seats:
            assert seat.chips >= 0
            assert all(stake > 0 and seat.on(bet.line) for bet, stake in seat.wagers)
            assert seat.present or all(bet.is_contract for bet, _ in seat.wagers)
        if after.ending in (Ending.SEVEN_OUT, Ending.ALL_LEFT, Ending.ABANDONED):
            assert not after.has_bets
        if after.is_closed:
            assert turn >= 400
            return
        table = next_hand(after) if after.ending else after
        assert table.seat(table.shooter).present
        if turn % 50 == 0:
            assert CrapsMatchType.states.validate_json(CrapsMatchType.states.dump_json(table)) == table
            assert all(game.apply(table, legal, dice)[0] != table for legal in game.legal(table, table.shooter))
    pytest.fail("the table never closed")
