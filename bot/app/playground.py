"""The real cogs in a local browser page, with simcord in Discord's place."""

from functools import partial

import discord
from simcord import ChannelHandle, Env, MemberActor, SetupError
from simcord.backend.serializers import guild_create_payload

from bot.app.client import Critfizzle
from bot.app.live_page import LivePage, seconds_behind
from bot.core.config import Config
from bot.core.errors import Fatal
from bot.services import Services

SETTLE_SECONDS = 30  # The first chart on a machine waits for matplotlib to list its fonts.


async def serve(database: str, port: int) -> None:
    config = Config(database=database, shard_count=1, rate_limit=0, backups_kept=0)
    bot = Critfizzle(config, partial(Services, clock=lambda: int(env.now().timestamp())))
    env: Env = Env(bot, settle_timeout=SETTLE_SECONDS)
    channel, members = _build_server(env)
    # Before the bot starts, or its timers would run once for every second skipped.
    env.backend.advance_clock(seconds_behind(env))
    try:
        await env.start()
        await _join_server(env)
        page = LivePage(env, channel, members, port)
        async with page:
            print(f"Open {page.url}\nGames are kept in {database}. Ctrl-C stops.", flush=True)
            await page.keep_time()
    except SetupError as error:
        if isinstance(error.__cause__, OSError):
            raise Fatal(f"Port {port} is in use, or closed to this user. Choose another, or omit --port.") from None
        raise Fatal(str(error)) from None
    finally:
        await bot.close()
        await env.shutdown()


def _build_server(env: Env) -> tuple[ChannelHandle, list[MemberActor]]:
    """Saved games refer to these ids, which simcord counts up from its fixed starting time. So add only at the end."""
    env.backend.bot_user.name = "Critfizzle"
    server = env.create_guild("The Local Arena")
    # The page shows one channel, so a match must not move to a thread.
    no_threads = discord.PermissionOverwrite(create_public_threads=False)
    channel = server.create_text_channel("arena", overwrites={server.default_role: no_threads})
    hosts = server.create_role("Hosts", permissions=discord.Permissions(manage_guild=True, manage_events=True))
    return channel, [
        server.add_member(env.create_user("Ada")),
        server.add_member(env.create_user("Ben")),
        server.add_member(env.create_user("Host"), roles=[hosts]),
    ]


async def _join_server(env: Env) -> None:
    """The channel is empty at every start, so the bot is told that it has just joined, and posts its welcome."""
    server = dict(guild_create_payload(env.backend, env.backend.get_guild(env.guild.id)))
    del server["unavailable"]  # Its absence is how Discord marks a join.
    env.backend.emit("GUILD_CREATE", server)
    await env.settle()
