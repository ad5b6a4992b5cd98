"""The menus and suggestions that several calculators use."""

from collections.abc import Callable, Iterable

from discord import app_commands

from cogs.core.cards import Control
from cogs.core.controls import MAX_CHOICES, Option, menu, suggestions


def number_menu(placeholder: str, id_: str, numbers: range, current: int, label: Callable[[int], str]) -> Control:
    """If there are too many numbers for one menu, it offers those around the current one."""
    start = max(min(current - numbers.start - MAX_CHOICES // 2, len(numbers) - MAX_CHOICES), 0)
    return menu(placeholder, id_, [Option(str(n), label(n), chosen=n == current) for n in numbers[start:]])


MAX_CHOICE_LENGTH = 100


def short_suggestions(texts: Iterable[str]) -> list[app_commands.Choice[str]]:
    """Discord refuses all the suggestions if one is too long."""
    return suggestions(text for text in texts if len(text) <= MAX_CHOICE_LENGTH)
