"""A tournament's draw: the tree of an elimination, or the cross table of a round robin."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.arena.tournaments.brackets import Bracket, Format, Tie, Verdict
from bot.core.drawing.palette import BACKGROUND, FOREGROUND, GRID

if TYPE_CHECKING:
    from bot.core.drawing.canvas import Canvas

MARGIN, ROW, BOX, GUTTER, TIE_GAP, CELL = 24, 48, 290, 36, 18, 62
DIM, WON = "#A3A7AF", "#FDCB58"
_NOTES = {Verdict.WALKOVER: "w/o", Verdict.BY_SEED: "seed"}


def bracket_picture(bracket: Bracket, names: Sequence[str]) -> bytes:
    """`names` are by seed."""
    draw = _tree if bracket.format is Format.ELIMINATION else _cross_table
    return draw(bracket, names).png()


def _tree(bracket: Bracket, names: Sequence[str]) -> "Canvas":
    from bot.core.drawing.canvas import Canvas

    rounds, pitch = bracket.rounds, 2 * ROW + TIE_GAP
    canvas = Canvas(2 * MARGIN + len(rounds) * (BOX + GUTTER) - GUTTER, 2 * MARGIN + len(rounds[0]) * pitch - TIE_GAP)

    def middle(number: int, place: int) -> int:
        return MARGIN + (2 * place + 1) * (pitch << number) // 2 - TIE_GAP // 2

    for number, ties in enumerate(rounds):
        left = MARGIN + number * (BOX + GUTTER)
        for place, tie in enumerate(ties):
            y = middle(number, place)
            if len(ties) > 1:
                bend, onward = left + BOX + GUTTER // 2, middle(number + 1, place // 2)
                canvas.line([(left + BOX, y), (bend, y), (bend, onward), (left + BOX + GUTTER, onward)], DIM)
            canvas.box(left, y - ROW, BOX, 2 * ROW, GRID)
            canvas.line([(left, y), (left + BOX, y)], BACKGROUND)
            for line, seed in enumerate(tie.sides):
                centre = y - ROW // 2 + line * ROW
                if seed is not None:
                    _entry(canvas, left, centre, seed, names[seed], _colour(tie, seed), _note(tie, seed))
                elif not number or rounds[number - 1][2 * place + line].verdict:
                    canvas.text(left + 50, centre, "nobody" if number else "bye", DIM)
    return canvas


def _cross_table(bracket: Bracket, names: Sequence[str]) -> "Canvas":
    from bot.core.drawing.canvas import Canvas

    order, points = bracket.table(), bracket.points()
    canvas = Canvas(2 * MARGIN + BOX + (bracket.size + 1) * CELL, 2 * MARGIN + (bracket.size + 1) * ROW)
    ties = {frozenset(tie.seeds): tie for tie in bracket.ties}

    def centre(column: int) -> int:
        return MARGIN + BOX + column * CELL + CELL // 2

    for column, heading in enumerate([*(str(seed + 1) for seed in order), "Pts"]):
        canvas.text(centre(column), MARGIN + ROW // 2, heading, DIM, align="m")
    for row, seed in enumerate(order, 1):
        y = MARGIN + row * ROW + ROW // 2
        has_won = bracket.is_over and bracket.podium()[:1] == [seed]
        _entry(canvas, MARGIN, y, seed, names[seed], WON if has_won else FOREGROUND)
        for column, other in enumerate(order):
            if tie := ties.get(frozenset((seed, other))):
                canvas.box(centre(column) - CELL // 2 + 2, y - ROW // 2 + 2, CELL - 4, ROW - 4, GRID)
                canvas.text(centre(column), y, _result(tie, seed), _colour(tie, seed), align="m")
        canvas.text(centre(bracket.size), y, str(points[seed]), FOREGROUND, align="m")
    return canvas


def _entry(canvas: "Canvas", left: int, y: int, seed: int, name: str, colour: str, note: str = "") -> None:
    canvas.text(left + 40, y, str(seed + 1), DIM, align="r")
    canvas.text(left + 50, y, canvas.fit_text(name, BOX - 58 - (62 if note else 0)) or f"Seed {seed + 1}", colour)
    canvas.text(left + BOX - 8, y, note, FOREGROUND, align="r")


def _colour(tie: Tie, seed: int) -> str:
    if tie.verdict in (None, Verdict.DRAW, Verdict.BYE):
        return FOREGROUND
    return WON if tie.winner == seed else DIM


def _note(tie: Tie, seed: int) -> str:
    if tie.verdict is Verdict.NOBODY:
        return "out"
    return _NOTES.get(tie.verdict, "") if tie.verdict and tie.winner == seed else ""


def _result(tie: Tie, seed: int) -> str:
    if tie.verdict is Verdict.FOUGHT:
        return "W" if tie.winner == seed else "L"
    if tie.verdict is Verdict.DRAW:
        return "D"
    return (_note(tie, seed) or "out") if tie.verdict else ""
