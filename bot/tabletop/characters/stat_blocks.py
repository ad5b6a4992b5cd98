"""Reading a typed stat block. It may wait for a worker, so defer the answer first, and have no transaction open."""

from collections.abc import Callable
from typing import TypeVarTuple

from bot.core.workers.pool import Workers
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.generic import editing
from bot.tabletop.systems.generic.parser import Reading, read

Arguments = TypeVarTuple("Arguments")

MAX_INLINE_LENGTH = 700
"""A longer text goes to a worker. At worst, parsing takes 20 microseconds for each character of text."""
READ_SECONDS = 20


async def read_new(workers: Workers, text: str) -> Reading:
    return await _run(workers, len(text), read, text)


async def read_revision(workers: Workers, name: str, old: Sheet, text: str, hidden: int) -> Reading:
    return await _run(workers, len(text), editing.revised, name, old, text, hidden)


async def _run(workers: Workers, length: int, job: Callable[[*Arguments], Reading], *arguments: *Arguments) -> Reading:
    if length <= MAX_INLINE_LENGTH:
        return job(*arguments)
    return await workers.run(job, *arguments, seconds=READ_SECONDS)
