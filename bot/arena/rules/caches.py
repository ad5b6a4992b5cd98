"""Caches whose keys or values hold a ruleset, and so would keep hundreds of replaced ones in memory."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_clearers: list[Callable[[], None]] = []


def ruleset_cache(maxsize: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        cached = lru_cache(maxsize)(function)
        _clearers.append(cached.cache_clear)
        return cast(Callable[Arguments, Result], cached)

    return decorate


def clear_ruleset_caches() -> None:
    for clear in _clearers:
        clear()
