"""How much may wait for the workers: from one member, from one server and in all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bot.core.workers.process import Unfinished
from bot.core.workers.requester import Requester

MB = 2**20


class Busy(Unfinished):
    """A job was refused because too much is waiting."""


class Load(NamedTuple):
    jobs: int = 0
    slow_jobs: int = 0
    size: int = 0
    """In bytes."""


# Each is at least twice the one before, so no member can fill a server's share, and no server the whole.
MAX_PER_MEMBER = Load(jobs=8, slow_jobs=1, size=12 * MB)
MAX_PER_SERVER = Load(jobs=48, slow_jobs=6, size=32 * MB)
MAX_IN_ALL = Load(jobs=256, slow_jobs=16, size=64 * MB)


class Limits:
    def __init__(self) -> None:
        self._held: list[tuple[Requester, Load]] = []

    @contextmanager
    def hold(self, requester: Requester, load: Load) -> Iterator[None]:
        """Raises `Busy` at once if there is no room."""
        own = [held for who, held in self._held if who.member == requester.member]
        if not _fits(load, own, MAX_PER_MEMBER):
            raise Busy("I am still working on what you sent before. Send this again once that is answered.")
        if not _fits(load, [held for who, held in self._held if who.server == requester.server], MAX_PER_SERVER):
            raise Busy("I have a lot of work waiting for this server. Try again in a minute.")
        if not _fits(load, [held for _, held in self._held], MAX_IN_ALL):
            raise Busy("I have a lot of work waiting just now. Try again in a minute.")
        self._held.append((requester, load))
        try:
            yield
        finally:
            self._held.remove((requester, load))


def _fits(load: Load, held: Sequence[Load], limit: Load) -> bool:
    """Anything fits where nothing of its sort is held, or a job larger than the limit could never run."""
    totals = [sum(each[part] for each in held) for part in range(len(load))]
    return all(
        not more or not total or total + more <= most for more, total, most in zip(load, totals, limit, strict=True)
    )
