"""Drills at any stage, played by the rules."""

from bot.games.drill.rules import Action, Drill, DrillState, Phase
from tests.scripted_dice import Script

GAME, LAPSE = Drill(), Action("lapse")


def after(drill, *actions):
    """Every question is 7 × 8."""
    for action in actions:
        drill, _ = GAME.apply(drill, action, Script((12, 7), (12, 8)))
    return drill


def gathered(*players, solo=False, invited=None, salt="salt"):
    return after(DrillState(salt, solo, invited), *(Action("join", player, f"P{player}") for player in players))


def solo(salt="salt"):
    return after(gathered(1, solo=True, salt=salt), Action("start_solo", 1))


def race(*players):
    return after(gathered(*players), Action("start_race", players[0]), LAPSE)


def tap(drill, player, right=True):
    place = drill.questions[-1].choices.index(56)
    return Action("answer", player, question=len(drill.questions), place=place if right else (place + 1) % 4)


def won_by(drill, players):
    for player in players:
        assert drill.phase is Phase.ASKING
        drill = after(drill, tap(drill, player), LAPSE)
    return drill
