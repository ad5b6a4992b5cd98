"""A tournament's draw: the tree of an elimination, or the cross table of a round robin."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.arena.tournaments.brackets import Bracket, Format, Tie, Verdict
from bot.core.drawing.palette import GRID, GROUND, INK

if TYPE_CHECKING:
    from bot.core.drawing.sketch import Sketch

MARGIN, ROW, BOX, GUTTER, TIE_GAP, CELL = 24, 48, 290, 36, 18, 62
DIM, WON = "#A3A7AF", "#FDCB58"
_NOTES = {Verdict.WALKOVER: "w/o", Verdict.BY_SEED: "seed"}


def bracket_picture(bracket: Bracket, names: Sequence[str]) -> bytes:
    """`names` are by seed."""
    return (_tree if bracket.format is Format.ELIMINATION else _cross_table)(bracket, names).png()


def _tree(bracket: Bracket, names: Sequence[str]) -> "Sketch":
    from bot.core.drawing.sketch import Sketch

    rounds, pitch = bracket.rounds, 2 * ROW + TIE_GAP
    sketch = Sketch(2 * MARGIN + len(rounds) * (BOX + GUTTER) - GUTTER, 2 * MARGIN + len(rounds[0]) * pitch - TIE_GAP)

    def middle(number: int, place: int) -> int:
        return MARGIN + (2 * place + 1) * (pitch << number) // 2 - TIE_GAP // 2

    for number, ties in enumerate(rounds):
        left = MARGIN + number * (BOX + GUTTER)
        for place, tie in enumerate(ties):
            y = middle(number, place)
            if len(ties) > 1:
                bend, onward = left + BOX + GUTTER // 2, middle(number + 1, place // 2)
                sketch.line([(left + BOX, y), (bend, y), (bend, onward), (left + BOX + GUTTER, onward)], DIM)
            sketch.box(left, y - ROW, BOX, 2 * ROW, GRID)
            sketch.line([(left, y), (left + BOX, y)], GROUND)
            for line, seed in enumerate(tie.sides):
                centre = y - ROW // 2 + line * ROW
                if seed is not None:
                    _entry(sketch, left, centre, seed, names[seed], _ink(tie, seed), _note(tie, seed))
                elif not number or rounds[number - 1][2 * place + line].verdict:
                    sketch.text(left + 50, centre, "nobody" if number else "bye", DIM)
    return sketch


def _cross_table(bracket: Bracket, names: Sequence[str]) -> "Sketch":
    from bot.core.drawing.sketch import Sketch

    order, points = bracket.table(), bracket.points()
    sketch = Sketch(2 * MARGIN + BOX + (bracket.size + 1) * CELL, 2 * MARGIN + (bracket.size + 1) * ROW)
    ties = {frozenset(tie.seeds): tie for tie in bracket.ties}

    def centre(column: int) -> int:
        return MARGIN + BOX + column * CELL + CELL // 2

    for column, heading in enumerate([*(str(seed + 1) for seed in order), "Pts"]):
        sketch.text(centre(column), MARGIN + ROW // 2, heading, DIM, align="m")
    for row, seed in enumerate(order, 1):
        y = MARGIN + row * ROW + ROW // 2
        _entry(sketch, MARGIN, y, seed, names[seed], WON if bracket.is_over and [seed] == bracket.podium()[:1] else INK)
        for column, other in enumerate(order):
            if tie := ties.get(frozenset((seed, other))):
                sketch.box(centre(column) - CELL // 2 + 2, y - ROW // 2 + 2, CELL - 4, ROW - 4, GRID)
                sketch.text(centre(column), y, _result(tie, seed), _ink(tie, seed), align="m")
        sketch.text(centre(bracket.size), y, str(points[seed]), INK, align="m")
    return sketch


def _entry(sketch: "Sketch", left: int, y: int, seed: int, name: str, ink: str, note: str = "") -> None:
    sketch.text(left + 40, y, str(seed + 1), DIM, align="r")
    sketch.text(left + 50, y, sketch.fitted(name, BOX - 58 - (62 if note else 0)) or f"Seed {seed + 1}", ink)
    sketch.text(left + BOX - 8, y, note, INK, align="r")


def _ink(tie: Tie, seed: int) -> str:
    return INK if tie.verdict in (None, Verdict.DRAW, Verdict.BYE) else WON if tie.winner == seed else DIM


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
