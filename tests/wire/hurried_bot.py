"""`critfizzle run` with a clock that a test can put forward, and without discord.py's fixed waits."""

import sys
from datetime import UTC, datetime, timedelta
from functools import partialmethod
from pathlib import Path

import discord
from discord.ext import tasks

from bot.cli import main

SKIPPED = Path("skipped")
"""In the working folder: how many seconds the clock is ahead."""


def utcnow():
    return datetime.now(UTC) + timedelta(seconds=int(SKIPPED.read_text()))


async def at_once(*_, **__):
    pass


if __name__ == "__main__":
    loop = tasks.loop
    tasks.loop = lambda seconds: loop(seconds=seconds / 50)
    discord.utils.utcnow = utcnow
    discord.Client.before_identify_hook = at_once
    discord.Client.__init__ = partialmethod(discord.Client.__init__, guild_ready_timeout=0.1)
    sys.exit(main(["run"]))
