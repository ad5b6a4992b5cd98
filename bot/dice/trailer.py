"""Parses what follows an expression: `adv` or `dis`, and the comment.

Whatever looks like a part of the roll is refused here. Taking it as a comment would silently give a wrong total.
"""

import re
from dataclasses import dataclass

from bot.dice import hints
from bot.dice.errors import DiceError
from bot.dice.modifiers import MODIFIER_NAME
from bot.dice.scanner import CHAT_MARKUP, FUNCTION, LETTER, Scanner
from bot.dice.syntax import Rank

ADVANTAGE_CLASH = "Advantage and disadvantage cancel out, so pick one or neither."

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


_NOTHING = Trailer("", None, 0)


def parse_trailer(scanner: Scanner, notes: list[str]) -> Trailer:
    """Reads up to the next semicolon or the end, adding any hints to `notes`."""
    if scanner.at == len(scanner.folded):
        return _NOTHING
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
            notes.append(hints.SUM_IN_COMMENT)
        # After words, a # is a part of them, as in "goblin #2".
        comment = scanner.typed[start:words_end] + (" " if advantage else "") + scanner.typed[end : found.end()]
    elif found["comment"]:
        comment = scanner.typed[found.start("comment") : found.end()]
    if not advantages:
        return Trailer(comment.strip(), None, 0)
    if any(advantage[1] != advantages[0][1] for advantage in advantages):
        raise DiceError(ADVANTAGE_CLASH, advantages[-1].start(1))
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
