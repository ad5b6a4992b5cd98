"""Autocomplete that keeps what was typed before the last name."""

from collections.abc import Iterable

from discord import app_commands

from cogs.core.controls import suggestions

MAX_CHOICE_LENGTH = 100


def that_fit(texts: Iterable[str]) -> list[app_commands.Choice[str]]:
    """Discord refuses all the suggestions if one is too long."""
    return suggestions(text for text in texts if len(text) <= MAX_CHOICE_LENGTH)
