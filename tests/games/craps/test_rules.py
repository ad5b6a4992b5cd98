from random import Random

import pytest

from bot.core.errors import Refusal
from bot.games.craps.match_type import CrapsMatchType
from bot.games.craps.rules.bets import LAYOUT, bet_called
from bot.games.craps.rules.game import Craps
from bot.games.craps.rules.seating import next_hand
from bot.games.craps.rules.state import MAX_PLAYERS, Action, Decided, Ending, Rolled, Table
from tests.games.craps.scripted_table import ADA, BEN, CY, Felt


def on_point(point, *players, odds="3-4-5x", line="pass"):
    felt = Felt(*players, odds=odds)
    felt.bet(line)
    felt.roll(point)
    return felt


@pytest.mark.parametrize(("total", "right", "wrong"), [(7, 10, -10), (11, 10, -10), (2, -10, 10), (12, -10, 0)])
def test_the_come_out_roll(total, right, wrong):
    felt = Felt()
    felt.bet("pass")
    felt.bet("dont_pass")
    assert felt.roll(total) == {"pass": right, "dont_pass": wrong}
    assert (felt.table.point, felt.ended) == (0, [])


def test_making_the_point_keeps_the_dice_and_a_seven_out_passes_them():
    felt = on_point(6, ADA, BEN)
    felt.do("odds")
    assert felt.roll(11, 2, 8, 6) == {"pass6": 10, "pass_odds6": 60}
    assert (felt.table.point, felt.table.shooter) == (0, ADA)
    felt.do("repeat")
    assert felt.roll(4, 7) == {"pass4": -10}
    assert (felt.ended[0].ending, felt.ended[0].seat(ADA).hand_net) == (Ending.SEVEN_OUT, 60)
    assert (felt.table.shooter, felt.table.hand, felt.chips(), felt.table.rolls) == (BEN, 2, 1060, ())


def test_a_come_bet_moves_in_as_the_one_before_it_is_paid():
    felt = on_point(6)
    felt.bet("come")
    felt.roll(9)
    felt.bet("come", 25)
    assert felt.roll(9) == {"come9": 10}
    assert felt.bets() == {"pass6": 10, "come9": 25}


def test_what_is_off_for_the_come_out():
    felt = on_point(6)
    felt.bet("come")
    felt.bet("dont_come")
    felt.roll(4)
    felt.do("odds")
    for key in ("place8", "buy8", "hard8", "big8", "lay8", "place_to_lose8"):
        felt.bet(key, 30)
    felt.roll(6)
    right = {"come4": -10, "come_odds4": 0, "big8": -30}
    assert felt.roll(7) == right | {"dont_come4": 10, "dont_come_odds4": 30, "lay8": 24, "place_to_lose8": 24}
    assert felt.bets() == {"place8": 30, "buy8": 30, "hard8": 30}


def test_a_place_bet_stays_up_a_buy_comes_down_and_fractions_round_down():
    felt = on_point(4)
    felt.bet("place6")
    felt.bet("buy6", 59)
    assert felt.chips() == 1000 - 10 - 10 - 61
    assert felt.roll(6) == {"place6": 11, "buy6": 70 - 2}
    assert felt.bets() == {"pass4": 10, "place6": 10}


@pytest.mark.parametrize(
    ("odds", "point", "taken", "laid"),
    [("1x", 4, 10, 20), ("2x", 9, 20, 30), ("3x", 8, 30, 36), *[("3-4-5x", n, n * 10 - 10, 60) for n in (4, 5, 6)]],
)
def test_one_tap_takes_or_lays_the_most_odds(odds, point, taken, laid):
    for line, most in (("pass", taken), ("dont_pass", laid)):
        felt = on_point(point, odds=odds, line=line)
        felt.bet(f"{line}_odds{point}", 3)
        felt.do("odds")
        assert felt.bets()[f"{line}_odds{point}"] == most
        with pytest.raises(Refusal, match="already have all the odds"):
            felt.do("odds")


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
    felt = Felt()
    felt.give(chips)
    felt.do("stake", stake=stake)
    for total in totals:
        felt.bet("place8", None)
        assert felt.bets() == {"place8": total}


@pytest.mark.parametrize(
    ("line", "stake", "point", "chips", "odds"),
    [("pass", 25, 5, 99, 24), ("dont_pass", 5, 9, 99, 6), ("pass", 25, 6, 19, 15), ("pass", 3, 6, 99, 3)],
)
def test_one_tap_leaves_out_odds_that_would_not_be_paid_in_full(line, stake, point, chips, odds):
    felt = Felt(odds="1x")
    felt.bet(line, stake)
    felt.roll(point)
    felt.give(chips)
    felt.do("odds")
    with pytest.raises(Refusal, match=r"already have all the odds|too few chips"):
        felt.do("odds")
    assert felt.bets()[f"{line}_odds{point}"] == odds


def test_odds_go_as_far_as_the_chips():
    felt = on_point(4)
    felt.bet("dont_come")
    felt.roll(10)
    felt.give(31)
    felt.do("odds")
    assert (felt.chips(), felt.bets()) == (1, {"pass4": 10, "pass_odds4": 30, "dont_come10": 10})
    with pytest.raises(Refusal, match="too few chips"):
        felt.do("odds")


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
    felt = Felt(ADA, BEN)
    refused = {
        "Bet Pass instead": lambda: felt.bet("come"),
        "nothing to roll for": lambda: felt.do("roll"),
        "P1 has the dice": lambda: felt.do("roll", BEN),
        "you have none yet": lambda: felt.do("odds"),
        "had none yet": lambda: felt.do("repeat"),
        "nothing on Field": lambda: felt.do("take_down", bet=bet_called("field")),
        "you have 1,000": lambda: felt.do("rebuy"),
        "no seat": lambda: felt.do("leave", CY),
        "Nobody else": lambda: Felt().do("hand_on"),
        "this is now a come-out roll": lambda: felt.do("bet", bet=bet_called("field"), point=6),
        "All 8 seats": lambda: Felt(*range(1, 9)).bet("pass", player=9),
    }
    for why, attempt in refused.items():
        with pytest.raises(Refusal, match=why):
            attempt()
    felt.bet("field", 600)
    with pytest.raises(Refusal, match="room for 400 more"):
        felt.bet("field", 401)


def test_taking_down_returns_odds_and_commission_but_not_a_contract():
    felt = on_point(6)
    felt.bet("dont_come")
    felt.roll(5)
    felt.do("odds")
    felt.bet("buy4", 100)
    felt.do("take_down", bet=bet_called("dont_come5"))
    assert felt.bets() == {"pass6": 10, "pass_odds6": 50, "buy4": 100}
    with pytest.raises(Refusal, match="stays until 6 or 7"):
        felt.do("take_down", bet=bet_called("pass6"))
    felt.do("take_down")
    assert (felt.chips(), felt.bets()) == (990, {"pass6": 10})


def test_repeat_puts_back_once_what_can_be_bet_now():
    felt = on_point(6)
    felt.bet("come")
    felt.bet("place8", 30)
    felt.roll(5, 7)
    felt.do("repeat")
    with pytest.raises(Refusal):
        felt.do("repeat")
    assert felt.bets() == {"pass": 10, "place8": 30}


def test_a_broke_player_rebuys_and_still_shows_the_loss():
    felt = Felt()
    felt.bet("pass", 1000)
    with pytest.raises(Refusal, match="All your chips are on the table"):
        felt.bet("field")
    felt.roll(2)
    with pytest.raises(Refusal, match="Rebuy gives you"):
        felt.do("repeat")
    felt.do("rebuy")
    assert (felt.chips(), felt.table.seat(ADA).net) == (1000, -1000)


def test_a_shooter_who_leaves_ends_the_hand_but_not_the_point_and_comes_back_to_the_same_chips():
    felt = on_point(6, ADA, BEN)
    felt.do("odds")
    felt.do("leave")
    assert felt.ended[0].ending is Ending.SHOOTER_LEFT
    assert (felt.table.shooter, felt.table.point, felt.bets()) == (BEN, 6, {"pass6": 10})
    felt.roll(6)
    felt.bet("field")
    assert (felt.chips(), felt.table.seat(ADA).present) == (1000, True)


def test_the_house_plays_out_the_last_players_contract():
    felt = on_point(6)
    felt.do("leave", dice=(1, 1, 3, 3))
    assert (felt.table.ending, felt.chips(), next_hand(felt.table)) == (Ending.ALL_LEFT, 1010, None)
    with pytest.raises(Refusal, match="has closed"):
        felt.bet("pass")


def test_an_idle_shooter_is_rolled_for_once_and_then_loses_the_dice():
    felt = Felt(ADA, BEN)
    felt.bet("pass", player=BEN)
    assert felt.do("lapse", dice=(2, 2)) == [Rolled((2, 2), 0, by_house=True)]
    felt.do("lapse")
    assert (felt.ended[0].ending, felt.table.shooter, felt.table.point) == (Ending.SHOOTER_IDLE, BEN, 4)


def test_a_lone_shooter_is_never_hurried_and_an_abandoned_table_closes():
    felt = Felt()
    felt.bet("field")
    for _ in range(9):
        felt.do("lapse")
    assert felt.bets() == {"field": 10}
    felt.do("lapse")
    assert (felt.table.ending, felt.chips()) == (Ending.ABANDONED, 1000)


def test_the_dice_skip_whoever_is_away():
    felt = Felt(ADA, BEN, CY)
    for _ in range(3):
        felt.do("lapse")
        felt.do("join", ADA)
        felt.do("join", CY)
    felt.do("hand_on")
    assert felt.table.shooter == CY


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
