"""A backgammon board, from the side of whoever is to decide: home is at the bottom right."""

from collections import Counter
from typing import TYPE_CHECKING

from bot.core.drawing.palette import FOREGROUND
from bot.games.backgammon.rules.notation import checker_routes
from bot.games.backgammon.rules.position import BAR, OFF, Checkers, Position, after, dice_left, pips
from bot.games.backgammon.rules.state import Phase, Table

if TYPE_CHECKING:
    from bot.games.backgammon.canvas import BoardCanvas

# A phone shows this at about a third of its size, so nothing is written smaller than 32.
POINT, BAR_WIDTH, EDGE, CHECKER = 62, 66, 10, 54  # Widths, in pixels.
STRIP, NUMBERS = 72, 48  # The heights of a player's pip count, and of a row of point numbers.
MAX_STACK = 5
WIDTH = 2 * EDGE + 12 * POINT + BAR_WIDTH
SURFACE_TOP = STRIP + NUMBERS
SURFACE_BOTTOM = SURFACE_TOP + 2 * MAX_STACK * CHECKER + 84
HEIGHT = SURFACE_BOTTOM + NUMBERS + STRIP
CENTRE, MIDDLE = WIDTH // 2, HEIGHT // 2

FRAME, SURFACE = "#3B2A1E", "#17382E"
POINTS = ("#7E9A7A", "#35604F")


def board_picture(table: Table) -> bytes:
    from bot.games.backgammon.canvas import BoardCanvas

    canvas, viewer = BoardCanvas(WIDTH, HEIGHT), table.viewer
    position = shown_position(table)
    _board(canvas)
    mover, left, landed = _latest_move(table)
    for side, checkers in ((viewer, position.mine), (1 - viewer, position.theirs)):
        is_near = side == viewer
        for place in range(1, BAR + 1):
            moved, gone = (landed[place], left[place]) if side == mover else (0, 0)
            _stack(canvas, side, _slots(place, is_near), checkers[place], moved, gone)
        _strip(canvas, side, checkers, HEIGHT - STRIP // 2 if is_near else STRIP // 2)
    _cube(canvas, table)
    _dice(canvas, table)
    return canvas.png()


def shown_position(table: Table) -> Position:
    """The position with the draft played, from the viewer's side."""
    position = after(table.position, table.draft)
    return position if table.viewer == table.turn else position.flipped()


def _latest_move(table: Table) -> tuple[int, Counter[int], Counter[int]]:
    """The side that moved last, the points that its checkers left, and those that they reached."""
    if table.draft or not table.last:
        side, routes = table.turn, checker_routes(table.position, table.draft)
    else:
        side, routes = 1 - table.turn, checker_routes(table.last.position, table.last.play)
    return side, Counter(route[0] for route in routes), Counter(route[-1] for route in routes)


def _column(point: int) -> int:
    across = point - 13 if point > 12 else 12 - point
    return EDGE + across * POINT + POINT // 2 + (BAR_WIDTH if across >= 6 else 0)


def _base(point: int) -> tuple[int, int]:
    """The y of a point's base, and the direction in which it points."""
    return (SURFACE_TOP, 1) if point > 12 else (SURFACE_BOTTOM, -1)


def _slots(place: int, is_near: bool) -> list[tuple[int, int]]:
    """The centres of a stack's checkers, from its foot."""
    if place == BAR:  # Draw them beside the quarter of the board where they will enter.
        return [(CENTRE, MIDDLE + (-1 if is_near else 1) * (82 + row * CHECKER)) for row in range(4)]
    point = place if is_near else BAR - place
    foot, way = _base(point)
    return [(_column(point), foot + way * (row * CHECKER + CHECKER // 2)) for row in range(MAX_STACK)]


def _board(canvas: "BoardCanvas") -> None:
    canvas.box((0, STRIP, WIDTH, HEIGHT - STRIP), FRAME)
    for left in (EDGE, CENTRE + BAR_WIDTH // 2):
        canvas.box((left, SURFACE_TOP, left + 6 * POINT, SURFACE_BOTTOM), SURFACE)
    for point in range(1, BAR):
        x = _column(point)
        foot, way = _base(point)
        corners = [(x - POINT // 2 + 1, foot), (x + POINT // 2 - 1, foot), (x, foot + way * MAX_STACK * CHECKER)]
        canvas.triangle(corners, POINTS[point % 2])
        canvas.text(x, foot - way * NUMBERS // 2, str(point), "#FFFFFF", 34)


def _stack(canvas: "BoardCanvas", side: int, slots: list[tuple[int, int]], count: int, moved: int, gone: int) -> None:
    shown = min(count, len(slots))
    for row, (x, y) in enumerate(slots[:shown]):
        label = str(count) if count > shown and row == shown - 1 else ""
        canvas.checker(x, y, CHECKER // 2, side, label, is_marked=row >= shown - moved)
    for x, y in slots[shown : shown + gone]:
        canvas.vacated(x, y, CHECKER // 2)


def _strip(canvas: "BoardCanvas", side: int, checkers: Checkers, y: int) -> None:
    canvas.checker(EDGE + POINT // 2, y, 22, side)
    canvas.text(EDGE + POINT + 8, y, f"{pips(checkers)} pips", FOREGROUND, 38, align="l")
    if checkers[OFF]:
        canvas.text(WIDTH - EDGE - 8, y, f"{checkers[OFF]} off", FOREGROUND, 38, align="r")
    for number in range(checkers[OFF]):
        canvas.borne_off(WIDTH - 166 - 14 * number, y, side)


def _cube(canvas: "BoardCanvas", table: Table) -> None:
    if table.phase is Phase.DOUBLED:
        canvas.cube(_column(3) - POINT // 2, MIDDLE, 2 * table.cube, 38)
    elif table.cube_owner is None:
        canvas.cube(CENTRE, MIDDLE, table.cube, 29)
    else:
        canvas.cube(CENTRE, HEIGHT - STRIP // 2 if table.cube_owner == table.viewer else STRIP // 2, table.cube, 29)


def _dice(canvas: "BoardCanvas", table: Table) -> None:
    """Each side rolls on its own right. Dice that have been played are dim."""
    if table.roll:
        side, roll, unplayed = table.turn, table.roll, dice_left(table.roll, table.draft)
        faces = dice_left(roll, ())
    elif table.last and table.phase is not Phase.DOUBLED:  # The offered cube lies there.
        side, faces, unplayed = 1 - table.turn, table.last.roll, ()
    else:
        return
    centre = _column(3 if side == table.viewer else 9) - POINT // 2
    for number, face in enumerate(faces):
        is_played = number < len(faces) - len(unplayed) if faces[0] == faces[1] else face not in unplayed
        canvas.die(centre + 40 * (2 * number + 1 - len(faces)), MIDDLE, face, side, is_played=is_played)
