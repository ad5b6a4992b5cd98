"""Parses one expression into a syntax tree.

expression = operand { operator operand }      comparisons bind loosest, then + -, then * / // %
operand    = { "+" | "-" } term { "[" tag "]" }
term       = number | brackets | [ count ] "d" sides { modifier }
brackets   = [ function ] "(" expression { "," expression } ")" { modifier }
"""

import re
from fractions import Fraction

from bot.dice import hints
from bot.dice.errors import DiceError
from bot.dice.limits import (
    MAX_DICE,
    MAX_NESTING,
    NUMBER_TOO_LARGE,
    TOO_LARGE,
    TOO_MANY_DICE,
    check_can_end,
    check_drops,
    check_sides,
    die_values,
)
from bot.dice.modifiers import MODIFIER_NAME, parse_modifiers
from bot.dice.scanner import CHAT_MARKUP, FUNCTION, LETTER, Scanner
from bot.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Count,
    Dice,
    Drop,
    Group,
    Keep,
    Modifier,
    Negative,
    Node,
    Number,
    Reroll,
    Set,
    Step,
    Tagged,
)

_SIDES = rf"[0-9]++|%|f(?=(?:{MODIFIER_NAME})?(?!{LETTER}))|\("
# For looking ahead: how an expression starts, after any signs and opening brackets.
TERM_START = rf"(?:\.?[0-9]|d *+(?:{_SIDES})|(?:{FUNCTION}) *+\()"

_TERM = re.compile(
    rf"""
    (?P<signs>[-+\ ]*+)
    (?:
        (?:(?P<count>[0-9]++)\ *+)? d\ *+(?P<sides>{_SIDES})
      | (?P<number>[0-9]*+\.[0-9]++|[0-9]++)
      | (?:(?P<function>{FUNCTION})\ *+(?=\())? (?P<bracket>[({{])
    )
    """,
    re.VERBOSE,
)
_DIE = re.compile(rf" *+(?P<d>d) *+(?P<sides>{_SIDES})")
_TAG_OR_OPERATOR = re.compile(rf" *+(?:\[(?P<tag>[^\]]*+)\]|(?!{CHAT_MARKUP})(?P<operator>//|[=!<>]=|[-+*/%<>≤≥≠]))")
_SIGNS = re.compile(r"(?P<signs>[-+ ]*+)")
_COMMA = re.compile(r" *+,")
_CLOSERS = {"(": re.compile(r" *+\)"), "{": re.compile(r" *+\}")}
_SHOTS = re.compile(r" *+d *+[0-9]")

_NAMED_SIDES = {"%": 100, "f": 3}
_OPERATOR_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!="}
_COMPARISON, _SUM, _PRODUCT = range(3)
_PRECEDENCE = {
    **dict.fromkeys(COMPARISONS, _COMPARISON),
    **dict.fromkeys(("+", "-"), _SUM),
    **dict.fromkeys(("*", "/", "//", "%"), _PRODUCT),
}


class ExpressionParser:
    """Reads one expression from a scanner, and stops before the first thing that is no part of it."""

    def __init__(self, scanner: Scanner) -> None:
        self.hints: list[str] = []
        self.dice_written = 0
        self.terms = 0
        """With their modifiers. A set's count once for each of its members."""
        self._scanner = scanner
        self._depth = 0
        # The operator after the latest operand, already read; "" if the expression ends there.
        self._operator = ""
        self._operator_at = 0

    def expression(self, loosest: int = _COMPARISON) -> Node:
        """Precedence climbing: reads operands for as long as their operators bind at least as tightly as `loosest`."""
        node = self._operand()
        while self._operator and (precedence := _PRECEDENCE[self._operator]) >= loosest:
            steps: list[Step] = []
            while self._operator and _PRECEDENCE[self._operator] == precedence:
                steps.append(self._step(steps[-1].operand if steps else node, precedence))
            node = Chain(node, tuple(steps))
        return node

    def _step(self, left: Node, precedence: int) -> Step:
        operator, at = self._operator, self._operator_at
        reads_as_shots = operator == "/" and self._scanner.peek(_SHOTS)
        right = self.expression(precedence + 1)
        if precedence == _COMPARISON and (hint := hints.count_not_compare(left, operator, right)):
            self.hints.append(hint)
        if reads_as_shots and (hint := hints.shots_not_division(left, right)):
            self.hints.append(hint)
        return Step(operator, right, at)

    def _operand(self) -> Node:
        scanner = self._scanner
        self.terms += 1
        if found := scanner.take(_TERM):
            node = self._term(found)
        else:
            found = scanner.take(_SIGNS)
            assert found, "the pattern matches the empty string"
            node = self._named_term()
        node = self._finish_operand(node)
        return Negative(node) if found["signs"].count("-") % 2 else node

    def _finish_operand(self, node: Node) -> Node:
        """Reads the tags after a term, and the operator after them."""
        scanner = self._scanner
        tags: tuple[str, ...] = ()
        while (found := scanner.take(_TAG_OR_OPERATOR)) and found.lastgroup == "tag":
            tags += (scanner.as_typed(found, "tag"),)
        if found:
            sign = found["operator"]
            self._operator, self._operator_at = _OPERATOR_SIGNS.get(sign, sign), found.start("operator")
        else:
            self._operator = ""
        return Tagged(node, tags) if tags else node

    def _term(self, found: re.Match[str]) -> Node:
        at = found.end("signs")
        _, count, sides, number, function, bracket = found.groups()
        if sides:
            return self._dice(int(count or 1), found, at)
        if number:
            return _number(number, at)
        members = self._members(bracket, found.start("bracket"))
        if not function and len(members) > 1:
            return self._set(members, at)
        node = _call(function, members, at) if function else Group(members[0])
        # Braces never give a count: {4d6}d1 is a drop in Roll20, not some number of d1.
        if bracket == "(" and (die := self._scanner.take(_DIE)):
            return self._dice(node, die, die.start("d"))
        return node

    def _dice(self, count: int | Node, found: re.Match[str], at: int) -> Dice:
        if isinstance(count, int):
            self.dice_written += count
            if self.dice_written > MAX_DICE:
                raise DiceError(TOO_MANY_DICE, at)
        written = found["sides"]
        fate = written == "f"
        sides = self._sides(written, found.start("sides"))
        modifiers = parse_modifiers(self._scanner, self.hints)
        if modifiers:
            self.terms += _count_as_typed(modifiers)
            if isinstance(sides, int):
                check_can_end(modifiers, die_values(sides, fate))
            if isinstance(count, int):
                check_drops(modifiers, count)
        return Dice(count, sides, fate, modifiers, at)

    def _sides(self, written: str, at: int) -> int | Node:
        if written == "(":
            members = self._members(written, at)
            if len(members) > 1:
                raise DiceError("A die has one number of sides, so take out the comma.", at)
            return Group(members[0])
        sides = _NAMED_SIDES.get(written) or int(written)
        check_sides(sides, at)
        return sides

    def _set(self, members: tuple[Node, ...], at: int) -> Set:
        modifiers_at = self._scanner.next_place()
        modifiers = parse_modifiers(self._scanner, self.hints)
        if not all(isinstance(modifier, Keep | Drop | Count) for modifier in modifiers):
            raise DiceError("A set can only keep, drop or count, so put other modifiers on its dice.", modifiers_at)
        check_drops(modifiers, len(members))
        self.terms += len(members) * _count_as_typed(modifiers)
        return Set(members, modifiers, at)

    def _members(self, bracket: str, at: int) -> tuple[Node, ...]:
        """Reads from just after an opening bracket to just after its partner."""
        scanner = self._scanner
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise DiceError(f"Brackets go at most {MAX_NESTING} deep, so take some out.", at)
        members = [self.expression()]
        while scanner.take(_COMMA):
            members.append(self.expression())
        if not scanner.take(_CLOSERS[bracket]):
            closer = ")" if bracket == "(" else "}"
            raise DiceError(f"A bracket is still open here, so add an operator or {closer}.", scanner.next_place())
        self._depth -= 1
        return tuple(members)

    def _named_term(self) -> Node:
        """Reads a term that is not notation. Plain notation has none; `bot.dice.macros` adds macros and stats."""
        scanner = self._scanner
        if scanner.folded.startswith("@", scanner.at):
            raise DiceError("Stats such as @str need a character, so type the number instead.", scanner.at)
        raise DiceError("Dice or a number should come here, as in 2d6 + 3, with any words at the end.", scanner.at)


def _count_as_typed(modifiers: tuple[Modifier, ...]) -> int:
    """How many modifiers were typed, before neighbouring keeps and rerolls were merged."""
    count = 0
    for modifier in modifiers:
        count += len(modifier.selectors) if isinstance(modifier, (Keep, Reroll)) else 1
    return count


def _number(written: str, at: int) -> Number:
    whole, _, decimals = written.partition(".")
    value = int(whole or 0)
    if value >= TOO_LARGE:
        raise DiceError(NUMBER_TOO_LARGE, at)
    if decimals := decimals.rstrip("0"):
        return Number(Fraction(written), f"{value}.{decimals}")
    return Number(value, str(value))


def _call(function: str, arguments: tuple[Node, ...], at: int) -> Call:
    if function in ("min", "max"):
        if len(arguments) == 1:
            raise DiceError(f"{function}() needs two or more values, so add one, or pick a die with kh or kl.", at)
    elif len(arguments) > 1:
        raise DiceError(f"{function}() takes one value, so take out the comma.", at)
    return Call(function, arguments)
