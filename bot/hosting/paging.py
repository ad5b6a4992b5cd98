"""One page of a long list."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

PAGE_SIZE = 10


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    number: int
    count: int

    @property
    def offset(self) -> int:
        return self.number * PAGE_SIZE


async def page_of(total: int, number: int, fetch: Callable[[int, int], Awaitable[list[T]]]) -> Page[T]:
    """The page nearest to `number`, since a list may shrink under its buttons. `fetch` takes a limit and an offset."""
    count = max(1, -(-total // PAGE_SIZE))
    number = min(max(number, 0), count - 1)
    return Page(await fetch(PAGE_SIZE, number * PAGE_SIZE), number, count)
