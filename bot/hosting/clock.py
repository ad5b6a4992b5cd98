"""Hosting is handed the time, so that tests and the local page can set it."""

from collections.abc import Callable

Clock = Callable[[], int]
"""Whole seconds since 1970, UTC."""
