"""Parses a whole request: rolls between semicolons, each with its label, repeat, expression and trailer."""

import re
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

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
from bot.dice.parser import MODIFIER_NAME, TERM_START, ExpressionParser
from bot.dice.scanner import CHAT_MARKUP, FUNCTION, LETTER, Scanner
from bot.dice.syntax import (
    ByRank,
    Call,
    Chain,
    Dice,
    Drop,
    Explode,
    Group,
    Keep,
    Negative,
    Node,
    Rank,
    Roll,
    Set,
    Tagged,
)

Mode: TypeAlias = Literal["advantage", "disadvantage"]

_MODES = {"advantage": Rank.HIGHEST, "disadvantage": Rank.LOWEST}
NO_LONE_D20 = "Advantage and disadvantage need a single d20, so add one, or keep dice with kh or kl."
_BAD_REPEATS = f"One request makes from 1 to {MAX_ROLLS} rolls, so keep the repeats in that range."
_MULTIPLY_NOT_REPEAT = "A number in front repeats the roll; to multiply, use *."
_SUM_IN_COMMENT = "Numbers in a comment are not counted; put the whole sum before the words."
_ADVANTAGE_IN_COMMENT = "Words in a comment change nothing; put adv or dis right after the roll."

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

_ADVANTAGE_CLASH = "Advantage and disadvantage cancel out, so pick one or neither."

_LEADING_ADVANTAGE = re.compile(r" *+(adv|dis)(?:(?<=adv)antage|(?<=dis)adv(?:antage)?)?(?![\w'’]|-[a-z]{2})")
_TRAILING_ADVANTAGE = re.compile(r" (adv|dis) *+\Z")
_KEEP_BY_WORD = {"adv": Rank.HIGHEST, "dis": Rank.LOWEST}
_WORDS_AND_COMMENT = re.compile(r" *+(?P<words>(?:[^;#!]++|(?<=<)#|(?<! )!|!(?! ))*+)(?:[#!](?P<comment>[^;]*+))?")

# A fast path for comments of plain words and numbers, which none of the checks below could refuse.
_ORDINARY_WORDS = re.compile(rf"(?= ++(?!(?:{MODIFIER_NAME})\b)[a-z])(?: ++(?!adv|dis|df?\b)(?:[a-z]++|[0-9]++))++\Z")

_DICE = re.compile(rf"(?<!\w)(?:[0-9]*+d(?:[0-9%(]|f\b|-[0-9])|[0-9]++ *+d ++[0-9]|(?:{FUNCTION})\()")
_SUM = re.compile(r"(?:\+| [-*/]) ?[0-9@]")

# Each group names a way in which words can start like a piece of a roll. The first that matches is reported.
_STRAY_NOTATION = re.compile(
    rf"""
    (?!{CHAT_MARKUP})
    (?:
        (?P<times>x\ *+[0-9(])
      | (?P<half_dice>(?<=[0-9])d(?!{LETTER}))
      | (?P<modifier>!(?!=)|(?:{MODIFIER_NAME})(?:\ *+[<>=]++\ *+)?[0-9]|(?:k[hlm]?|d[hl]|ro|rr)\ *+(?:[0-9]|\Z))
      | (?P<unknown>(?<!\ )(?:[a-z]{{1,2}}(?!{LETTER})|[a-z]++[0-9<>=])|(?:[cds]f|ds|k[hl][a-z]?)[0-9<>=])
      | (?P<closer>[)\]}}])
      | (?P<tag>\[(?![^\]]*+\]))
      | (?P<equals>=)
      | (?P<operator>[-+*/%<>≤≥≠]|!=)
    )
    """,
    re.VERBOSE,
)
_STRAY_NOTATION_ERRORS = {
    "times": "An x only explodes dice, so use * to multiply.",
    "modifier": "A modifier must come right after its dice, so move it there, as in 4d6kh3 + 2.",
    "half_dice": "Dice need a whole count and a number of sides, so write them like 2d6.",
    "unknown": "That is not a modifier, so check its spelling, or put # before it to make it a comment.",
    "closer": "This bracket closes nothing, so remove it or add its partner.",
    "tag": "This tag is never closed, so add a ].",
    "equals": "A single = does nothing, so compare with ==, >= or <=.",
    "operator": "The roll has already ended here, so move this into it, or put # before it to make it a comment.",
}
# The digits in a mention, or in a colour code pasted from a terminal, are not numbers.
_FIRST_ALPHANUMERIC = re.compile(rf"(?!{CHAT_MARKUP}|\x1b)\W*+(\w)")
_COUNTED_THING = re.compile(r"(?<= )[(\"]?[0-9]++[-%'’\"]? *+(?!x *+[0-9])(?P<initial>\w)")


@dataclass(slots=True)
class Trailer:
    comment: str
    keep: Rank | None
    keep_at: int


_NO_TRAILER = Trailer("", None, 0)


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
            notes.append(_MULTIPLY_NOT_REPEAT)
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
            raise DiceError(_ADVANTAGE_CLASH, trailer.keep_at)
        keep = trailer.keep or self._keep
        if keep is None:
            if "advantage" in trailer.comment.lower() and roll_twice(tree, Rank.HIGHEST):
                notes.append(_ADVANTAGE_IN_COMMENT)
            return tree
        if rewritten := roll_twice(tree, keep):
            self._found_d20 = True
            return rewritten
        if trailer.keep:
            raise DiceError(NO_LONE_D20, trailer.keep_at)
        # The mode covers the whole request, so the damage roll after an attack is left alone.
        return tree


def parse_trailer(scanner: Scanner, notes: list[str]) -> Trailer:
    """Read `adv` or `dis` and the comment, up to the next semicolon or the end, adding any hints to `notes`.

    Whatever looks like a part of the roll is refused. Taking it as a comment would silently give a wrong total.
    """
    if scanner.at == len(scanner.folded):
        return _NO_TRAILER
    if ordinary := scanner.take(_ORDINARY_WORDS):
        return Trailer(scanner.as_typed(ordinary, 0), None, 0)
    advantages = []
    while advantage := scanner.take(_LEADING_ADVANTAGE):
        advantages.append(advantage)
    found = scanner.take(_WORDS_AND_COMMENT)
    assert found, "the pattern matches the empty string"
    start, end = found.span("words")
    comment = ""
    if start < end:
        words_end = end
        if advantage := _TRAILING_ADVANTAGE.search(scanner.folded, start, end):
            advantages.append(advantage)
            words_end = advantage.start()
        _check_words(scanner.folded, start, words_end)
        if _SUM.search(scanner.folded, start, words_end):
            notes.append(_SUM_IN_COMMENT)
        # After words, a # is a part of them, as in "goblin #2".
        comment = scanner.typed[start:words_end] + (" " if advantage else "") + scanner.typed[end : found.end()]
    elif found["comment"]:
        comment = scanner.typed[found.start("comment") : found.end()]
    if not advantages:
        return Trailer(comment.strip(), None, 0)
    if any(advantage[1] != advantages[0][1] for advantage in advantages):
        raise DiceError(_ADVANTAGE_CLASH, advantages[-1].start(1))
    return Trailer(comment.strip(), _KEEP_BY_WORD[advantages[0][1]], advantages[0].start(1))


def _check_words(text: str, start: int, end: int) -> None:
    if stray := _STRAY_NOTATION.match(text, start, end):
        raise DiceError(_STRAY_NOTATION_ERRORS[str(stray.lastgroup)], start)
    if dice := _DICE.search(text, start, end):
        raise DiceError(
            "These dice are not part of the roll, so join them with +, start a new roll with ; or put # before them.",
            dice.start(),
        )
    first = _FIRST_ALPHANUMERIC.match(text, start, end)
    if first and first[1].isnumeric() and not first[1].isalpha():
        thing = _COUNTED_THING.match(text, start, end)
        if not (thing and thing["initial"].isalpha()):
            raise DiceError("This number is not part of the roll, so join it with + - * or /, or remove it.", start)


def roll_twice(node: Node, keep: Rank) -> Node | None:
    """The tree with its first lone d20 made `2d20kh1` or `2d20kl1`, or None if it has none."""
    match node:
        case Dice(count=1, sides=20) if not any(isinstance(modifier, Keep | Drop) for modifier in node.modifiers):
            return _doubled(node, keep)
        case Dice():
            if not isinstance(node.count, int) and (count := roll_twice(node.count, keep)):
                return replace(node, count=count)
            if not isinstance(node.sides, int) and (sides := roll_twice(node.sides, keep)):
                return replace(node, sides=sides)
        case Group() | Negative() | Tagged() if inner := roll_twice(node.inner, keep):
            return replace(node, inner=inner)
        case Set() if members := _in_first(node.members, keep):
            return replace(node, members=members)
        case Call() if arguments := _in_first(node.arguments, keep):
            return replace(node, arguments=arguments)
        case Chain() if operands := _in_first((node.first, *(step.operand for step in node.steps)), keep):
            steps = (replace(step, operand=operand) for step, operand in zip(node.steps, operands[1:], strict=True))
            return Chain(operands[0], tuple(steps))
    return None


def _in_first(nodes: tuple[Node, ...], keep: Rank) -> tuple[Node, ...] | None:
    for index, node in enumerate(nodes):
        if rewritten := roll_twice(node, keep):
            return (*nodes[:index], rewritten, *nodes[index + 1 :])
    return None


def _doubled(d20: Dice, keep: Rank) -> Dice:
    # Both dice are rerolled or clamped, as for a halfling's luck, but only the chosen one explodes.
    modifiers = list(d20.modifiers)
    place = next((index for index, each in enumerate(modifiers) if isinstance(each, Explode)), len(modifiers))
    modifiers.insert(place, Keep((ByRank(keep, 1),)))
    return replace(d20, count=2, modifiers=tuple(modifiers))
