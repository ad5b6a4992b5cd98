"""Rewrites a tree so that its first lone d20 is rolled twice."""

from dataclasses import replace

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
    Set,
    Tagged,
)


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
