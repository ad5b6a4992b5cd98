"""Expands the macros and stats in a request into plain notation.

Names are read by the parser, not pasted into the text. So a name in a comment stays a word, `sword*2` doubles the whole
macro, and a fault is shown in the text that has it.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.core.names import closest, key
from bot.dice import request
from bot.dice.errors import DiceError
from bot.dice.limits import MAX_LENGTH, MAX_MACRO_NESTING
from bot.dice.parser import TERM_START, ExpressionParser
from bot.dice.request import Trailer, parse_trailer, roll_twice
from bot.dice.scanner import FUNCTION, LETTER, Scanner, clean
from bot.dice.syntax import COMPARISONS, Chain, Group, Negative, Node, Number, Roll, Step, Tagged, Unparser

MAX_WORDS = 4

# \w leaves out combining marks, which many scripts cannot do without.
_IN_WORD = r"(?:[\w']|[^\x00-\x7f≤≥≠])"
WORD = rf"(?!{TERM_START}|(?:adv|dis|disadv|advantage|disadvantage)(?!{_IN_WORD})){LETTER}{_IN_WORD}*+"
WORDS = rf"{WORD}(?: ++{WORD}){{0,{MAX_WORDS - 1}}}"
STAT = rf"@(?P<stat>{_IN_WORD}*+)"

_NAME = re.compile(rf"(?!(?:{FUNCTION})\Z){WORDS}")
_UNFINISHED = re.compile(rf"(?:\A|[-+*/%<>=,;(){{]|(?:\A|[;)]) *+[0-9]++(?: *+[x#])?) *+(?P<name>{STAT}|{WORDS})\Z")


def is_name(text: str) -> bool:
    """Whether a macro may have this name, which must not be mistaken for notation."""
    return _NAME.fullmatch(Scanner(text).folded) is not None


def is_plain(text: str) -> bool:
    """Whether `text` is a roll that means the same whatever macros and stats there are."""
    try:
        rolls = request.parse(clean(text))
    except DiceError:
        return False
    # "3 sword" is a number with a comment, unless there is such a macro.
    return not any(isinstance(roll.tree, Number) and roll.comment for roll in rolls)


def unfinished_name(text: str) -> int | None:
    """For autocomplete: where the partly typed name at the end of `text` starts. None for plain dice."""
    if not text.strip():
        return len(text)
    found = None if is_plain(text) else _UNFINISHED.search(Scanner(text).folded)
    return found.start("name") if found else None


_WORDS = re.compile(WORDS)
_STAT = re.compile(STAT)
_LABEL = re.compile(rf"\((?![-+ ]*+(?:@|{TERM_START}(?![0-9]*+{LETTER}{{2}})))(?P<label>[^()]++)\) *+")
_REPEAT_BY_SPACE = re.compile(r"([0-9]++) ++")
_REPEAT_BY_SIGN = re.compile(rf"([0-9]++) *+[x#] *+(?=[-({{ ]*+(?:@|{WORD}))")
_SPELT_OUT_REPEAT = re.compile(r"[0-9]++(?:x| *+x )")
_TOO_LONG = f"With its macros written out, that is over {MAX_LENGTH:,} characters, so use fewer or shorter ones."


class Definition(NamedTuple):
    name: str
    expression: str


@dataclass(frozen=True)
class Namespace:
    """What names mean to one member."""

    macros: Mapping[str, Definition]
    """By the `key` of their names."""
    stat: Callable[[str], int]
    """What it raises for an unknown stat passes through `expand`."""


def expand(text: str, namespace: Namespace) -> str:
    """Notation that `request.parse` accepts. A text that names nothing comes back as it is."""
    if len(text) <= MAX_LENGTH:
        text = clean(text)
        expansion = _Expansion(namespace)
        rolls = expansion.read(text)
        if expansion.has_names:
            text = "; ".join(map(_unparse_roll, rolls))
            if len(text) > MAX_LENGTH:
                raise DiceError(_TOO_LONG)
    try:
        request.parse(text)
    except DiceError as error:
        error.text = text
        raise
    return text


def _unparse_roll(roll: Roll) -> str:
    repeat = f"{roll.repeats}x " if roll.repeats > 1 else ""
    # Not #, which after a number could make a repeat. A label may hold a semicolon, but a comment may not.
    comment = f" ! {roll.comment.replace(';', ',')}" if roll.comment else ""
    return repeat + Unparser().unparse(roll.tree) + comment


class _Expansion:
    """What the parsers of one request, and of the macros in it, share."""

    def __init__(self, namespace: Namespace) -> None:
        self.has_names = False
        self.depth = 0
        """How many brackets surround the macro that is being read. They count toward its nesting limit."""
        self._namespace = namespace
        self._open: list[Definition] = []
        self._characters_left = MAX_LENGTH

    def read(self, text: str) -> list[Roll]:
        try:
            return _Request(text, self).rolls()
        except DiceError as error:
            if error.text:  # It comes from a nested macro, whose text is already attached.
                raise
            located = DiceError(f"In the macro {self._open[-1].name}: {error}", error.at) if self._open else error
            located.text = text
            raise located from None

    def macro_at(self, scanner: Scanner, at: int) -> tuple[Definition, int] | None:
        """The macro with the longest name that starts there, and where the name ends."""
        found = _WORDS.match(scanner.folded, at)
        name = found[0] if found else ""
        while name:
            if macro := self._namespace.macros.get(key(name)):
                return macro, at + len(name)
            name = name.rpartition(" ")[0].rstrip()
        return None

    def take_macro(self, scanner: Scanner, depth: int) -> tuple[str, list[Roll]] | None:
        """The name and the rolls of the macro at the cursor."""
        found = self.macro_at(scanner, scanner.at)
        if found is None:
            return None
        macro, end = found
        if macro in self._open:
            raise DiceError(f"That makes {macro.name} a part of itself, so write out its dice here.", scanner.at)
        if len(self._open) == MAX_MACRO_NESTING:
            raise DiceError(f"Macros go at most {MAX_MACRO_NESTING} deep, so write out this one's dice.", scanner.at)
        # Counted before reading, since a few macros that each use the next many times would take for ever.
        self._characters_left -= len(macro.expression)
        if self._characters_left < 0:
            raise DiceError(_TOO_LONG, scanner.at)
        self.has_names = True
        self._open.append(macro)
        outer_depth, self.depth = self.depth, depth
        rolls = self.read(macro.expression)
        self.depth = outer_depth
        self._open.pop()
        scanner.at = end
        return macro.name, rolls

    def stat(self, name: str) -> Node:
        self.has_names = True
        value = self._namespace.stat(name)
        number = Tagged(Number(abs(value), str(abs(value))), (name.upper(),))
        return Negative(number) if value < 0 else number

    def advice_on(self, words: str) -> str:
        """The error for words that name no macro. Any word but the first may be a comment."""
        macros, split = self._namespace.macros, words.split()
        for count in range(len(split), 0, -1):
            if close := closest(" ".join(split[:count]), macros):
                return f"There is no macro of that name. Did you mean {macros[close].name}?"
        return "Dice, a number or a macro should come here, as in 2d6 + 3, with any other words at the end."


class _Expression(ExpressionParser):
    """`opening` is the tree of a macro that starts the expression, if one was already parsed."""

    def __init__(self, scanner: Scanner, expansion: _Expansion, opening: Node | None = None) -> None:
        super().__init__(scanner)
        self._expansion = expansion
        self._opening = opening
        self._depth = expansion.depth

    def _operand(self) -> Node:
        opening, self._opening = self._opening, None
        return self._finish_operand(opening) if opening else super()._operand()

    def _step(self, left: Node, precedence: int) -> Step:
        """Adding a stat of -1 reads better as taking away 1."""
        step = super()._step(left, precedence)
        if step.operator == "+" and isinstance(step.operand, Negative):
            return Step("-", step.operand.inner, step.at)
        return step

    def _named_term(self) -> Node:
        scanner, at = self._scanner, self._scanner.at
        if stat := scanner.take(_STAT):
            return self._expansion.stat(stat["stat"])
        if macro := self._expansion.take_macro(scanner, self._depth):
            name, (first, *others) = macro
            if others or first.repeats > 1:
                raise DiceError(f"The macro {name} makes several rolls, so it can only start a roll.", at)
            return Tagged(Group(first.tree) if isinstance(first.tree, Chain) else first.tree, (name,))
        if words := scanner.peek(_WORDS):
            raise DiceError(self._expansion.advice_on(words[0]), at)
        return super()._named_term()


class _Request(request.RequestParser):
    def __init__(self, text: str, expansion: _Expansion) -> None:
        super().__init__(text)
        self._expansion = expansion

    def _label(self) -> str:
        return self._before_macro(_LABEL, "label") or super()._label()

    def _repeats(self) -> int:
        scanner = self._scanner
        if count := self._before_macro(_REPEAT_BY_SPACE, 1) or self._before_macro(_REPEAT_BY_SIGN, 1):
            return int(count)
        # "3x" is nothing but a repeat, so it also stands before a stat, a bracket or a mistyped name.
        if scanner.peek(_SPELT_OUT_REPEAT) and (found := scanner.take(_REPEAT_BY_SIGN)):
            return int(found[1])
        return super()._repeats()

    def _before_macro(self, pattern: re.Pattern[str], group: int | str) -> str:
        """Takes the pattern only if a macro follows: otherwise "(sword+2) fire" and "3 goblins" end in comments."""
        scanner = self._scanner
        found = scanner.peek(pattern)
        if not (found and self._expansion.macro_at(scanner, found.end())):
            return ""
        scanner.at = found.end()
        return scanner.as_typed(found, group)

    def _expression_parser(self) -> ExpressionParser:
        return _Expression(self._scanner, self._expansion)

    def _part(self, label: str, repeats: int, at: int) -> list[Roll]:
        macro = self._expansion.take_macro(self._scanner, self._expansion.depth)
        if macro is None:
            return super()._part(label, repeats, at)
        name, (first, *others) = macro
        opening = Group(first.tree)
        tree = _Expression(self._scanner, self._expansion, opening).expression()
        trailer = parse_trailer(self._scanner, [])
        first = replace(
            first, tree=_unwrap_brackets(opening, tree), comment=_caption(label, name, first.comment, trailer.comment)
        )
        others = [replace(roll, comment=_caption(name, roll.comment)) for roll in others]
        return [replace(roll, repeats=roll.repeats * repeats) for roll in _with_advantage([first, *others], trailer)]


def _caption(*phrases: str) -> str:
    return " · ".join(dict.fromkeys(filter(None, phrases)))


def _unwrap_brackets(brackets: Group, tree: Node) -> Node:
    """Takes away the brackets around an opening macro if nothing follows it, or a sum that cannot split it."""
    if tree is brackets:
        return brackets.inner
    compares = isinstance(brackets.inner, Chain) and brackets.inner.steps[0].operator in COMPARISONS
    if isinstance(tree, Chain) and tree.first is brackets and tree.steps[0].operator in ("+", "-") and not compares:
        return Chain(brackets.inner, tree.steps)
    return tree


def _with_advantage(rolls: list[Roll], trailer: Trailer) -> list[Roll]:
    """Like the mode of a request, it goes to every roll that has a lone d20."""
    if trailer.keep is None:
        return rolls
    trees = [roll_twice(roll.tree, trailer.keep) for roll in rolls]
    if not any(trees):
        raise DiceError(request.NO_LONE_D20, trailer.keep_at)
    return [replace(roll, tree=tree or roll.tree) for roll, tree in zip(rolls, trees, strict=True)]
