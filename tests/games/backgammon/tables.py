"""Positions and tables for the tests, and whole games between two policies."""

from bot.games.backgammon.rules.computer import best_play
from bot.games.backgammon.rules.game import Backgammon
from bot.games.backgammon.rules.position import Position, checkers_on, plays
from bot.games.backgammon.rules.state import Action, Phase, Seat, Table, Terms
from bot.matches.game import Playthrough

GAME = Backgammon()


def position(mine, theirs=None):
    """Both by my point numbers, with 25 for either bar."""
    theirs = {25 - point if point < 25 else 25: count for point, count in (theirs or {24: 2}).items()}
    return Position(checkers_on(mine), checkers_on(theirs))


def table(**fields):
    """Members 1 and 2, with 1 to roll."""
    return Table(**{"phase": Phase.ROLLING, "seats": (Seat(1, "ada"), Seat(2, "ben"))} | fields)


def begun(seed, terms=None):
    terms = terms or Terms()
    play = Playthrough(GAME, Table(terms), seed.to_bytes(32))
    play.apply_all(Action("join", player, f"p{player}") for player in range(1, terms.seats + 1))
    return play


def played_out(seed, *policies, terms=None):
    play = begun(seed, terms)
    while play.state.is_playing:
        assert play.apply(policies[play.state.decider](play.state))
    return play.state


def at_random(rng):
    """It never doubles, so a game is played to the last checker."""
    return lambda now: rng.choice([one for one in GAME.legal(now, *GAME.awaited(now)) if one.type != "double"])


def cubeless_simple_engine(now):
    [player] = GAME.awaited(now)
    return Action("move", player, play=best_play(plays(now.position, now.roll))) if now.roll else Action("roll", player)
