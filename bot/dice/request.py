"""Parses a whole request: rolls between semicolons, each with its label, repeat, expression and trailer."""

import re
from typing import Literal, TypeAlias

from bot.dice import hints
from bot.dice.advantage import roll_twice
from bot.dice.errors import DiceError
from bot.dice.limits import (
    MAX_DICE,
    MAX_LENGTH,
    MAX_REPEATED_TERMS,
    MAX_ROLLS,
    TOO_MANY_DICE,
    TOO_MANY_TERMS,
    check_sides,
)
from bot.dice.parser import TERM_START, ExpressionParser
from bot.dice.scanner import LETTER, Scanner
from bot.dice.syntax import Dice, Node, Rank, Roll
from bot.dice.trailer import ADVANTAGE_CLASH, Trailer, parse_trailer

Mode: TypeAlias = Literal["advantage", "disadvantage"]

_MODES = {"advantage": Rank.HIGHEST, "disadvantage": Rank.LOWEST}
NO_LONE_D20 = "Advantage and disadvantage need a single d20, so add one, or keep dice with kh or kl."
_BAD_REPEATS = f"One request makes from 1 to {MAX_ROLLS} rolls, so keep the repeats in that range."

_EXPRESSION_START = rf"[-+({{ ]*+{TERM_START}"
_SEPARATORS = re.compile(r"[; ]++")
_LABEL = re.compile(
    rf"\((?:(?!{_EXPRESSION_START})|(?=[-+ ]*+[0-9]++ *+(?!df){LETTER}{{2}}))"  # words, or (2nd attack)
    r"(?![-+ ]*+@[^()]++\)d)"  # not the count in (@str)d6
    rf"(?P<label>[^()]++)\) *+(?![-+])(?={_EXPRESSION_START}|//|@)"
)
# A bare space repeats only before a digit, a bracket or a function: "3 d6" is 3d6, and "3 -d6" a subtraction.
_REPEAT = re.compile(rf"([0-9]++)(?: *+[x#] *+| ++(?![-+d]))(?={_EXPRESSION_START})")
_CHAT_ROOM = re.compile(rf"// *+roll(?!{LETTER})")
_CHAT_ROOM_OPTION = re.compile(r" *+- *+(dice|sides) *+([0-9]++)(?:\.0++)?")


def parse(text: str, mode: Mode | None = None) -> list[Roll]:
    """The rolls that `text` asks for. What can be refused without rolling is refused here."""
    if len(text) > MAX_LENGTH:
        raise DiceError(f"A roll takes at most {MAX_LENGTH:,} characters, so shorten it.", MAX_LENGTH)
    if mode is not None and mode not in _MODES:
        raise DiceError("That mode is unknown, so pick advantage or disadvantage.")
    return RequestParser(text, _MODES[mode] if mode else None).rolls()


class RequestParser:
    def __init__(self, text: str, keep: Rank | None = None) -> None:
        self._scanner = Scanner(text)
        self._keep = keep
        self._found_d20 = False
        self._results = 0
        self._dice = 0
        self._repeated_terms = 0

    def rolls(self) -> list[Roll]:
        scanner = self._scanner
        rolls = []
        end = len(scanner.folded)
        while scanner.at < end and not (scanner.take(_SEPARATORS) and scanner.at == end):
            label = self._label()
            at = scanner.at
            repeats = self._repeats()
            self._results += repeats
            if not repeats or self._results > MAX_ROLLS:
                raise DiceError(_BAD_REPEATS, at)
            rolls += self._part(label, repeats, at)
        if not rolls:
            raise DiceError("There is nothing to roll, so type some dice, such as 1d20 + 5.")
        if self._keep and not self._found_d20:
            raise DiceError(NO_LONE_D20)
        return rolls

    def _label(self) -> str:
        found = self._scanner.take(_LABEL)
        return self._scanner.as_typed(found, "label") if found else ""

    def _repeats(self) -> int:
        found = self._scanner.take(_REPEAT)
        return int(found[1]) if found else 1

    def _expression_parser(self) -> ExpressionParser:
        return ExpressionParser(self._scanner)

    def _part(self, label: str, repeats: int, at: int) -> list[Roll]:
        """Reads up to the next semicolon. That is one roll, unless it names a macro."""
        scanner = self._scanner
        parser = self._expression_parser()
        if scanner.take(_CHAT_ROOM):
            count, sides = self._chat_room_options()
            tree: Node = Dice(count, sides, False, (), at)
        else:
            tree = parser.expression()
            count = parser.dice_written
        self._dice += count * repeats
        if self._dice > MAX_DICE:
            raise DiceError(TOO_MANY_DICE, at)
        self._repeated_terms += parser.terms * (repeats - 1)
        if self._repeated_terms > MAX_REPEATED_TERMS:
            raise DiceError(TOO_MANY_TERMS, at)

        notes = parser.hints
        if repeats > 1 and not count:
            notes.append(hints.MULTIPLY_NOT_REPEAT)
        trailer = parse_trailer(scanner, notes)
        tree = self._with_advantage(tree, trailer, notes)
        comment = f"{label}: {trailer.comment}" if label and trailer.comment else label or trailer.comment
        return [Roll(tree, repeats, comment, tuple(dict.fromkeys(notes)) if notes else (), at)]

    def _chat_room_options(self) -> tuple[int, int]:
        options = {"dice": 2, "sides": 6}
        while option := self._scanner.take(_CHAT_ROOM_OPTION):
            options[option[1]] = int(option[2])
            check_sides(options["sides"], option.start(2))
        return options["dice"], options["sides"]

    def _with_advantage(self, tree: Node, trailer: Trailer, notes: list[str]) -> Node:
        if trailer.keep and self._keep and trailer.keep is not self._keep:
            raise DiceError(ADVANTAGE_CLASH, trailer.keep_at)
        keep = trailer.keep or self._keep
        if keep is None:
            if "advantage" in trailer.comment.lower() and roll_twice(tree, Rank.HIGHEST):
                notes.append(hints.ADVANTAGE_IN_COMMENT)
            return tree
        if rewritten := roll_twice(tree, keep):
            self._found_d20 = True
            return rewritten
        if trailer.keep:
            raise DiceError(NO_LONE_D20, trailer.keep_at)
        # The mode covers the whole request, so the damage roll after an attack is left alone.
        return tree
