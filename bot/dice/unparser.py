"""Writes a syntax tree back as notation, in the one spelling that replies use."""

from bot.dice.syntax import (
    ByFace,
    ByRank,
    Call,
    Chain,
    Clamp,
    Count,
    Dice,
    Drop,
    Explode,
    Group,
    Keep,
    Modifier,
    Negative,
    Node,
    Number,
    Reroll,
    Selector,
    Set,
    Tagged,
)


class Unparser:
    """Writes a tree so that it parses back to itself. Subclasses show some kinds of node in other ways."""

    times = "*"

    def unparse(self, node: Node) -> str:
        if isinstance(node, Dice):
            return self.dice(node)
        if isinstance(node, Number):
            return node.spelling
        if isinstance(node, Chain):
            text = self.unparse(node.first)
            for step in node.steps:
                text += f" {self.times if step.operator == '*' else step.operator} {self.unparse(step.operand)}"
            return text
        if isinstance(node, Group):
            return f"({self.unparse(node.inner)})"
        if isinstance(node, Negative):
            return f"-{self.unparse(node.inner)}"
        if isinstance(node, Tagged):
            return self.unparse(node.inner) + "".join(map(self.tag, node.tags))
        if isinstance(node, Call):
            return f"{node.function}({', '.join(map(self.unparse, node.arguments))})"
        return self.set(node)

    def dice(self, node: Dice) -> str:
        count = node.count if isinstance(node.count, int) else self.unparse(node.count)
        sides = node.sides if isinstance(node.sides, int) else self.unparse(node.sides)
        return f"{count}d{'F' if node.fate else sides}{_modifiers(node.modifiers) if node.modifiers else ''}"

    def set(self, node: Set) -> str:
        return f"{{{', '.join(map(self.unparse, node.members))}}}{_modifiers(node.modifiers)}"

    def tag(self, tag: str) -> str:
        return f"[{tag}]"


def _modifiers(modifiers: tuple[Modifier, ...]) -> str:
    text = _modifier(modifiers[0]) if modifiers else ""
    for modifier in modifiers[1:]:
        word = _modifier(modifier)
        # Keep neighbours from fusing into another modifier or a word: ! and p1 are not !p1, nor two ! a !!.
        if text.endswith("!") and word[0] == "!":
            word = f" {word}" if word != "!" else "e"
        elif (text.endswith("!") and word[0] == "p") or (text[-1:].isalpha() and word[0].isalpha()):
            word = f" {word}"
        text += word
    return text


def _modifier(modifier: Modifier) -> str:
    if isinstance(modifier, Keep):
        return "".join(map(_keep, modifier.selectors))
    if isinstance(modifier, Explode):
        return modifier.style + (_face(modifier.selector) if modifier.selector else "")
    if isinstance(modifier, Drop):
        selector = modifier.selector
        return f"d{selector.rank}{selector.count}" if isinstance(selector, ByRank) else f"p{_face(selector)}"
    if isinstance(modifier, Reroll):
        return "".join([("ro" if modifier.once else "rr") + _face(each) for each in modifier.selectors])
    if isinstance(modifier, Clamp):
        return f"{'min' if modifier.is_minimum else 'max'}{modifier.bound}"
    return _count(modifier)


def _keep(selector: Selector) -> str:
    return "k" + (selector.rank + str(selector.count) if isinstance(selector, ByRank) else _signed(selector))


def _count(count: Count) -> str:
    selector = count.selector
    short_names = {"<=": "f"} if count.is_failure else {">=": "t", "<=": "tl"}
    if selector.comparison in short_names and selector.number >= 0:
        return f"{short_names[selector.comparison]}{selector.number}"
    return ("f" if count.is_failure else "cs") + _signed(selector)


def _face(selector: ByFace) -> str:
    return str(selector.number) if selector.comparison == "==" and selector.number >= 0 else _signed(selector)


def _signed(selector: ByFace) -> str:
    return f"{'=' if selector.comparison == '==' else selector.comparison}{selector.number}"
