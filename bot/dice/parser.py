"""Parses one expression into a syntax tree.

expression = operand { operator operand }      comparisons bind loosest, then + -, then * / // %
operand    = { "+" | "-" } term { "[" tag "]" }
term       = number | brackets | [ count ] "d" sides { modifier }
brackets   = [ function ] "(" expression { "," expression } ")" { modifier }
"""

import re
from fractions import Fraction

from bot.dice.errors import DiceError
from bot.dice.limits import (
    MAX_DICE,
    MAX_MODIFIERS,
    MAX_NESTING,
    NUMBER_TOO_LARGE,
    TOO_LARGE,
    TOO_MANY_DICE,
    check_can_end,
    check_drops,
    check_sides,
    die_values,
)
from bot.dice.scanner import CHAT_MARKUP, FUNCTION, LETTER, Scanner
from bot.dice.syntax import (
    COMPARISONS,
    ByFace,
    ByRank,
    Call,
    Chain,
    Clamp,
    Count,
    Dice,
    Drop,
    Explode,
    Explosion,
    Group,
    Keep,
    Modifier,
    Negative,
    Node,
    Number,
    Rank,
    Reroll,
    Set,
    Step,
    Tagged,
)

_RANKS = {
    **dict.fromkeys(("k", "kh", "dh", "ph"), Rank.HIGHEST),
    **dict.fromkeys(("d", "kl", "dl", "pl"), Rank.LOWEST),
    "km": Rank.MIDDLE,
}
_EXPLOSIONS = {style.value: style for style in Explosion} | dict.fromkeys(("e", "x", "ie"), Explosion.REPEATING)
_REROLLS_ONCE = {"r": True, "ro": True, "rr": False, "ir": False}
_CLAMPS_MINIMUM = {"mi": True, "min": True, "ma": False, "max": False}
_COUNTS_FAILURE = {"t": False, "tl": False, "cs": False, "f": True}

# What a number with no sign before it means, where that is not "exactly".
_IMPLIED_COMPARISON = {"ie": ">=", "t": ">=", "ir": "<=", "tl": "<=", "f": "<="}
_COMPARISON_SIGNS = {"=": "==", "≤": "<=", "≥": ">="}
_TAKES_NO_SIGN = {*_RANKS, *_CLAMPS_MINIMUM, "tl"} - {"k", "d"}

_NAMES = {"p", *_RANKS, *_EXPLOSIONS, *_REROLLS_ONCE, *_CLAMPS_MINIMUM, *_COUNTS_FAILURE}
MODIFIER_NAME = "|".join(sorted(filter(str.isalpha, _NAMES), key=lambda name: (-len(name), name)))

_MODIFIER = re.compile(
    rf"""
    (?!\ ++!\ )                                  # a ! between spaces starts a comment
    \ *+
    (?!d\ *+[%(])                                # d% and d(6) are dice, not drops
    (?P<name>
        !p(?=(?:{MODIFIER_NAME}|[hl])?(?!{LETTER}))
      | !!?(?!=)                                 # != always compares
      | (?:{MODIFIER_NAME})
        (?=(?:k[hlm]|d[hl]|cs)?(?!{LETTER}))     # not the start of a word, though xkh3 is two modifiers
        (?!['’.]{LETTER}|-(?!d[0-9%f(]|(?:{FUNCTION})\ *\(){LETTER})  # nor of x-ray
    )
    """,
    re.VERBOSE,
)
# After a space, 2d6 and 2nd are not a modifier's number.
_DIGITS = r"(?P<number>(?(gap){sign}[0-9]++(?!d[0-9%f(]|(?:st|nd|rd|th)\b)|{sign}[0-9]++))"
_MODIFIER_NUMBER = re.compile(r"(?P<gap> ++)?" + _DIGITS.format(sign=""))
_SIGNED_NUMBER = re.compile(r" *+(?P<sign>[<>]=?|[=≤≥])(?P<gap> ++)?" + _DIGITS.format(sign="-?"))
_MODIFIER_SIGN = re.compile(r" *+(?:[<>≤≥](?![@#:]|[at]:)|=(?!=))")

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


_COUNTERS = {">": "t", ">=": "t", "<": "tl", "<=": "tl", "==": "cs"}
_RANGES = {"t": " or more", "tl": " or less", "cs": ""}


class ExpressionParser:
    """Reads one expression from a scanner, and stops before the first thing that is no part of it."""

    def __init__(self, scanner: Scanner) -> None:
        self.hints: list[str] = []
        self.dice_written = 0
        self.terms = 0
        """Terms and modifiers read so far. A set's modifiers count once for each of its members."""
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
        if precedence == _COMPARISON and (hint := _comparison_hint(left, operator, right)):
            self.hints.append(hint)
        if reads_as_shots and (hint := _shots_hint(left, right)):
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
        modifiers = _parse_modifiers(self._scanner, self.hints)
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
        modifiers = _parse_modifiers(self._scanner, self.hints)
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


def _parse_modifiers(scanner: Scanner, notes: list[str]) -> tuple[Modifier, ...]:
    """Reads the modifiers at the cursor, adding any hints about them to `notes`."""
    modifiers: list[Modifier] = []
    written = 0
    while found := scanner.take(_MODIFIER):
        name, at = found["name"], found.start("name")
        comparison, number = _modifier_argument(scanner, name)
        modifier = _build_modifier(name, comparison, number, at)
        if modifier is None:
            if at == found.start():
                raise DiceError(f"The modifier {name} needs a number, so write something like {name}2.", at)
            scanner.at = found.start()  # It is a word, as in "1d6 max damage".
            break
        written += 1
        if written > MAX_MODIFIERS:
            raise DiceError(f"One term takes at most {MAX_MODIFIERS} modifiers, so use fewer.", at)
        if name == "x" and comparison is None and number is not None:
            notes.append(f"x{number} explodes on a {number}; to multiply, write *{number}.")
        if modifiers and (merged := _merge_modifiers(modifiers[-1], modifier)):
            modifiers[-1] = merged
        else:
            modifiers.append(modifier)
    return tuple(modifiers)


def _modifier_argument(scanner: Scanner, name: str) -> tuple[str | None, int | None]:
    """The comparison and the number after a modifier's name, each None if it is not there."""
    if found := scanner.peek(_MODIFIER_NUMBER):
        if found["gap"] and name[0] == "!":  # In "2d6! 3 goblins" the 3 counts goblins.
            return None, None
        comparison = None
    elif name not in _TAKES_NO_SIGN and scanner.peek(_MODIFIER_SIGN):
        found = scanner.peek(_SIGNED_NUMBER)
        if found is None:
            raise DiceError(
                "A modifier compares each die with a whole number, so give one, "
                "or put the dice in parentheses to compare their total.",
                scanner.next_place(),
            )
        comparison = _COMPARISON_SIGNS.get(found["sign"], found["sign"])
    else:
        return None, None
    number = int(found["number"])
    if abs(number) >= TOO_LARGE:
        raise DiceError(NUMBER_TOO_LARGE, found.start("number"))
    scanner.at = found.end()
    return comparison, number


def _build_modifier(name: str, comparison: str | None, number: int | None, at: int) -> Modifier | None:
    """The modifier that a name stands for, or None if it lacks a number that it needs."""
    if name in _RANKS and comparison is None:
        by_rank = ByRank(_RANKS[name], 1 if number is None else number)
        return Keep((by_rank,)) if name[0] == "k" else Drop(by_rank, at)
    if number is None:
        return Explode(_EXPLOSIONS[name], None, at) if name in _EXPLOSIONS else None
    if name in _CLAMPS_MINIMUM:
        return Clamp(number, _CLAMPS_MINIMUM[name])
    by_face = ByFace(comparison or _IMPLIED_COMPARISON.get(name, "=="), number)
    if name in _EXPLOSIONS:
        return Explode(_EXPLOSIONS[name], by_face, at)
    if name in _REROLLS_ONCE:
        return Reroll((by_face,), _REROLLS_ONCE[name], at)
    if name in _COUNTS_FAILURE:
        return Count(by_face, _COUNTS_FAILURE[name])
    return Keep((by_face,)) if name == "k" else Drop(by_face, at)


def _merge_modifiers(first: Modifier, second: Modifier) -> Modifier | None:
    if isinstance(first, Keep) and isinstance(second, Keep):
        return Keep(first.selectors + second.selectors)
    if isinstance(first, Reroll) and isinstance(second, Reroll) and not (first.once or second.once):
        return Reroll(first.selectors + second.selectors, False, first.at)
    return None


def _shots_hint(left: Node, right: Node) -> str | None:
    """The hint for `2/d6`, or None if this is not a number over a plain die."""
    if not isinstance(left, Number) or not isinstance(right, Dice) or not isinstance(left.value, int):
        return None
    shots = {1: "one shot", 2: "two shots"}.get(left.value, f"{left.value} shots")
    return f"{left.value}/d{right.sides} is a division here; on a fighter's sheet it means {shots} of d{right.sides}."


def _comparison_hint(left: Node, comparison: str, right: Node) -> str | None:
    """The hint for `10d6>5`, or None if this is not a bare pool against a whole number."""
    counter = _COUNTERS.get(comparison)
    if counter is None or not isinstance(left, Dice) or left.modifiers or left.count == 1:
        return None
    if not isinstance(right, Number) or not isinstance(right.value, int):
        return None
    target = right.value
    return f"This compares the total; to count the dice that show {target}{_RANGES[counter]}, use {counter}{target}."
