"""Runs every check. One that fails stops only those that depend on it.

It is safe beside a running bot. It opens no gateway session, sends no commands, and only reads the database.
"""

from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

import discord

from bot.app import connection
from bot.app.client import MAX_RATE_LIMIT_SLEEP
from bot.app.doctor import application, storage
from bot.app.doctor.channel import check_channel
from bot.app.doctor.report import Report
from bot.core.config import Config
from bot.core.errors import Fatal
from bot.core.workers.pool import Workers
from cogs.core.failures import UNDELIVERED, cause


async def run_checks(config: Config, channel_id: int | None, report: Report, workers: Workers) -> None:
    """The workers draw the test picture, and are closed afterwards."""
    await storage.check_database(config, report)
    await storage.check_backups(config, report)
    # Not the bot's own client, whose login opens the database to write, and sends the commands.
    client = discord.Client(
        intents=discord.Intents(guilds=True),
        allowed_mentions=discord.AllowedMentions.none(),
        max_ratelimit_timeout=MAX_RATE_LIMIT_SLEEP,
    )
    async with client, AsyncExitStack() as cleanup:
        cleanup.push_async_callback(workers.close)
        try:
            await connection.log_in(client, config)
        except Fatal as error:
            report.problem("Token", str(error), "Nothing else at Discord was checked.")
        else:
            await _check_discord(client, channel_id, report, workers)
    report.finish()


async def _check_discord(client: discord.Client, channel_id: int | None, report: Report, workers: Workers) -> None:
    assert client.application
    report.ok("Token", f"It belongs to {client.user}.")
    application.check_settings(client.application, report)
    with _reporting_failure("Servers", report):
        await application.check_servers(client, report)
    if channel_id is None:
        report.note("Channel", "None was tried. To post test messages in one, add --channel ID.")
    else:
        with _reporting_failure("Channel", report):
            await check_channel(client, channel_id, report, workers)


@contextmanager
def _reporting_failure(subject: str, report: Report) -> Iterator[None]:
    try:
        yield
    except UNDELIVERED as error:
        report.problem(subject, f"Discord did not tell ({cause(error)}).", "Try again in a few minutes.")
