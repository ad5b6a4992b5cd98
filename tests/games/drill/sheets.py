"""Drills at any stage, played by the rules."""

from bot.games.drill.rules.game import Drill
from bot.games.drill.rules.state import Action, Phase, Sheet
from tests.scripted_dice import Script

GAME, LAPSE = Drill(), Action("lapse")


def after(sheet, *actions):
    """Every question is 7 × 8."""
    for action in actions:
        sheet, _ = GAME.apply(sheet, action, Script((12, 7), (12, 8)))
    return sheet


def gathered(*players, solo=False, invited=None, salt="salt"):
    return after(Sheet(salt, solo, invited), *(Action("join", player, f"P{player}") for player in players))


def solo(salt="salt"):
    return after(gathered(1, solo=True, salt=salt), Action("start_solo", 1))


def race(*players):
    return after(gathered(*players), Action("start_race", players[0]), LAPSE)


def tap(sheet, player, right=True):
    place = sheet.questions[-1].choices.index(56)
    return Action("answer", player, question=len(sheet.questions), place=place if right else (place + 1) % 4)


def won_by(sheet, players):
    for player in players:
        assert sheet.phase is Phase.ASKING
        sheet = after(sheet, tap(sheet, player), LAPSE)
    return sheet
