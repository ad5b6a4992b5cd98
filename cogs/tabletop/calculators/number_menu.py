"""A menu that sets a number."""

from collections.abc import Callable

from cogs.core.cards import Control
from cogs.core.controls import MAX_CHOICES, Option, menu


def number_menu(placeholder: str, id_: str, numbers: range, current: int, label: Callable[[int], str]) -> Control:
    """If there are too many numbers for one menu, it offers those around the current one."""
    start = max(min(current - numbers.start - MAX_CHOICES // 2, len(numbers) - MAX_CHOICES), 0)
    return menu(placeholder, id_, [Option(str(n), label(n), chosen=n == current) for n in numbers[start:]])
