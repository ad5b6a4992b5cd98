"""The result of a roll, and its text for any kind of markup and any length limit."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from bot.dice.pool import Die, Member
from bot.dice.syntax import Dice, Roll, Set, Unparser


@dataclass(slots=True, eq=False)
class Result:
    total: int
    # Every die, in the order drawn.
    dice: tuple[Die, ...]
    # Repeats share one `Roll`.
    roll: Roll = field(repr=False)
    # What each `Dice` and `Set` node of the tree rolled, by the node's `at`.
    pools: Mapping[int, Sequence[Die]] = field(repr=False)
    sets: Mapping[int, Sequence[Member]] = field(repr=False)

    @property
    def comment(self) -> str:
        return self.roll.comment

    @property
    def hints(self) -> tuple[str, ...]:
        return self.roll.hints

    @property
    def expression(self) -> str:
        """The expression as it was understood, tags included."""
        return Unparser().unparse(self.roll.tree)

    def __str__(self) -> str:
        """What `render` gives for this result alone, without the cost of grouping repeats."""
        text = f"{_header(self.roll, 1, PLAIN, _EVERYTHING)}\n{_total_line(self, PLAIN, _EVERYTHING)}"
        for hint in self.roll.hints:
            text += f"\n{_hint(hint, PLAIN)}"
        return text


@dataclass(frozen=True, slots=True)
class Markup:
    """The formatting of one medium. `text` escapes what a member typed, before any other function gets it."""

    bold: Callable[[str], str]
    strike: Callable[[str], str]
    code: Callable[[str], str]
    note: Callable[[str], str]
    text: Callable[[str], str]


_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")

PLAIN = Markup(
    bold=str,
    strike="~{}~".format,
    code=str,
    note="Hint: {}".format,
    text=lambda text: text if text.isprintable() else _CONTROL_CHARACTERS.sub("", text),
)


@dataclass(frozen=True, slots=True)
class _Detail:
    """The most that a layout shows of each pool, of each comment, tag or expression, and of the hints."""

    dice: int | None
    characters: int | None
    hints: int | None


_EVERYTHING = _Detail(None, None, None)
_DETAILS = (
    _EVERYTHING,
    _Detail(300, None, None),
    _Detail(100, 300, 3),
    _Detail(30, 300, 3),
    _Detail(10, 100, 3),
    _Detail(3, 100, 3),
    _Detail(0, 100, 3),
    _Detail(0, 20, 1),
)
_BRIEF = _Detail(0, 80, 0)
_SCORE_MARKS = {0: "", 1: "✓", -1: "✗"}


def render(results: Sequence[Result], markup: Markup, limit: int | None) -> str:
    """The fullest reply that fits in `limit` characters. Dice and comments are shortened before totals are."""
    if limit is None:
        return "\n".join(_lines(results, markup, _EVERYTHING))
    # Marked-up text is never cut, since half an escape or an open ** would spoil the rest.
    for detail in _DETAILS:
        reply = _join_within(_lines(results, markup, detail), limit)
        if reply is not None:
            return reply
    return _totals_only(results, markup, limit)


def heading(roll: Roll, markup: Markup) -> str:
    """A roll on one short line: its expression as it was understood, and its comment."""
    expression = markup.code(_clip(_UNTAGGED.unparse(roll.tree), _BRIEF.characters))
    return f"{expression} {_member_text(roll.comment, markup, _BRIEF)}".rstrip()


def _join_within(lines: Iterator[str], limit: int) -> str | None:
    taken = []
    length = -1
    for line in lines:
        length += len(line) + 1
        if length > limit:
            return None
        taken.append(line)
    return "\n".join(taken)


def _totals_only(results: Sequence[Result], markup: Markup, limit: int) -> str:
    totals = [str(result.total) for result in results]
    for shown in range(len(totals), 0, -1):
        reply = markup.bold(", ".join(totals[:shown])) + (" …" if shown < len(totals) else "")
        if len(reply) <= limit:
            return reply
    return "…"[:limit]


def _lines(results: Sequence[Result], markup: Markup, detail: _Detail) -> Iterator[str]:
    hints: dict[str, None] = {}
    for _, group in groupby(results, key=lambda result: id(result.roll)):
        repeats = list(group)
        yield _header(repeats[0].roll, len(repeats), markup, detail)
        for result in repeats:
            yield _total_line(result, markup, detail)
        hints.update(dict.fromkeys(repeats[0].hints))
    for hint in list(hints)[: detail.hints]:
        yield _hint(hint, markup)


def _header(roll: Roll, times: int, markup: Markup, detail: _Detail) -> str:
    text = markup.code(_clip(_UNTAGGED.unparse(roll.tree), detail.characters))
    if times > 1:
        text += f", {times} times"
    return f"{_member_text(roll.comment, markup, detail)}\n{text}" if roll.comment else text


def _total_line(result: Result, markup: Markup, detail: _Detail) -> str:
    total = str(result.total)
    working = _WithRolledDice(result, markup, detail).unparse(result.roll.tree) if detail.dice != 0 else total
    return markup.bold(total) if working == total else f"{markup.bold(total)} ← {working}"


def _hint(hint: str, markup: Markup) -> str:
    return markup.note(markup.text(hint))  # A hint may hold a *.


def _member_text(words: str, markup: Markup, detail: _Detail) -> str:
    # One line only, so that a comment cannot pose as a second result.
    return markup.text(_clip(" ".join(words.split()), detail.characters))


def _clip(text: str, length: int | None) -> str:
    return text if length is None or len(text) <= length else f"{text[: length - 1]}…"


class _Untagged(Unparser):
    """The expression without its tags, which members typed and could use to break out of a code span."""

    def tag(self, tag: str) -> str:
        return ""


_UNTAGGED = _Untagged()


class _WithRolledDice(Unparser):
    """The expression with the rolled dice in place of their notation."""

    times = "×"

    def __init__(self, result: Result, markup: Markup, detail: _Detail) -> None:
        self._result = result
        self._markup = markup
        self._detail = detail
        self._strike = markup.strike

    def dice(self, node: Dice) -> str:
        dice = self._result.pools[node.at]
        shown = dice[: self._detail.dice]
        if node.modifiers or node.fate or (dice and dice[0].sides == 20):
            faces = [self._die(die, node.fate) for die in shown]
        else:
            faces = [f"{die.face}" for die in shown]
        if len(shown) < len(dice):
            faces.append(f"… {len(dice) - len(shown):,} more")
        pool = f"[{', '.join(faces)}]"
        if isinstance(node.count, int) and isinstance(node.sides, int):
            return pool
        # Dice may have gone into the count or the sides, and they are shown too.
        return f"{super().dice(replace(node, modifiers=()))} {pool}"

    def set(self, node: Set) -> str:
        members = []
        for tree, member in zip(node.members, self._result.sets[node.at], strict=True):
            if member.kept:
                members.append(self.unparse(tree) + _SCORE_MARKS[member.score])
            else:
                # Strikes do not nest, so one covers the whole member.
                strike, self._strike = self._strike, str
                members.append(strike(self.unparse(tree)))
                self._strike = strike
        return f"{{{', '.join(members)}}}"

    def tag(self, tag: str) -> str:
        return f" “{_member_text(tag, self._markup, self._detail)}”" if tag else ""

    def _die(self, die: Die, fate: bool) -> str:
        text = _face(die, fate)
        worth = die.face - 2 if fate else die.face
        if die.parts:
            shown = die.parts[: self._detail.dice]
            text += "".join([f"+{_face(part, fate)}" for part in shown]) + ("+…" if shown != die.parts else "")
        if die.parts or die.value != worth:
            text += f"→{die.value}"
        return text + _SCORE_MARKS[die.score] if die.kept else self._strike(text)


def _face(die: Die, fate: bool) -> str:
    if fate:
        text = "−0+"[die.face - 1]
    elif die.sides == 20 and die.face in (1, 20):
        text = f"nat {die.face}"
    else:
        text = f"{die.face}"
    return f"{text}!" if die.exploded else text
