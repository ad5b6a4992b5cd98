"""A night in a channel that lacks permissions, or loses them, or goes away."""

import discord
import pytest

from tests.cogs.arena.fights import announce, join_with_fighters, knock_out, ready
from tests.cogs.arena.moderation.test_commands import BOARD, WEEKLY
from tests.cogs.server import pings_of, text_of

pytestmark = pytest.mark.usefixtures("scripted_rules")


def forbid(server, **permissions):
    """Moves everyone who joins from now on to a channel where the bot lacks these."""
    overwrite = discord.PermissionOverwrite(**permissions)
    [own_role] = [
        role for role in server.guild.roles.values() if server.guild.me.get_role(role.id) and role.id != server.guild.id
    ]
    server.channel = server.guild.create_text_channel("strict", overwrites={own_role: overwrite})


async def test_missing_permissions_are_named_and_the_night_goes_on(server, dice):
    forbid(server, create_public_threads=False, mention_everyone=False, attach_files=False)
    admin = server.join("admin", manage_events=True, manage_roles=True)
    ash, birch, cedar = await join_with_fighters(server, "Ash", "Birch", "Cedar")
    scheduled = await admin.slash("host schedule", role=server.guild.create_role("Fans"), **WEEKLY)
    assert "Create Public Threads" in scheduled.text
    assert "not mentionable" in scheduled.text
    await admin.slash("host open")
    await announce(ash, birch, start="Melee range")
    await server.wait(3)
    for gap in ("Create Public Threads", "not mentionable"):
        assert pings_of(server.latest(gap)) == [admin.id]
        assert gap in (await admin.slash("host log")).text
    await ready(ash, birch)
    await server.wait(31)
    await knock_out(dice, ash, birch, winner=ash)
    await announce(ash, cedar)
    await server.wait(3)
    assert "Fight 2: Ash vs Cedar" in server.board
    assert sum("Create Public Threads" in text_of(message) for message in server.public()) == 1
    await ash.press("Cancel")
    assert "Attach Files" in (await admin.slash("tournament create", name="Cup", minutes=1)).text
    for member in (ash, birch, cedar):
        await member.slash("tournament join")
    await server.wait(63)
    assert "In the rings" in server.said("🏆 Cup")
    assert server.said("the bracket has no picture")


async def test_a_night_cannot_open_where_the_bot_cannot_post(server):
    forbid(server, send_messages=False)
    host = server.join("host", manage_events=True)
    assert "Send Messages" in (await host.slash("host open")).text
    assert "No arena night" in (await host.slash("arena list")).text


async def test_a_deleted_ring_and_an_outage_lose_no_fight(server, host):
    ash, birch, cedar = await join_with_fighters(server, "Ash", "Birch", "Cedar")
    server.env.inject_error("POST", "/channels/*/messages", status=503, times=12)
    await host.slash("host open")
    await announce(ash, birch)
    await server.wait(120)
    assert sum(BOARD in text_of(message) for message in server.public()) == 1
    assert "Fight 1" in ash.follow_ping()
    await ash.press("Cancel")
    server.env.backend.delete_channel(ash.channel.id)
    ash.channel = server.channel
    await announce(ash, cedar)
    await server.wait(2)
    assert "Fight 2" in cedar.follow_ping()


async def leave_a_ring_empty(server, host):
    """Returns the pair. The first is still looking at the ring's thread."""
    ash, birch = await join_with_fighters(server, "Ash", "Birch")
    await host.slash("host open")
    await announce(ash, birch)
    await server.wait()
    ash.follow_ping()
    await ash.press("Cancel")
    return ash, birch


async def test_a_fight_whose_ring_takes_no_posts_is_held_in_the_channel(server, host):
    ash, birch = await leave_a_ring_empty(server, host)
    server.env.inject_error("POST", f"/channels/{ash.channel.id}/messages", status=403, code=50013, times=None)
    ash.channel = server.channel
    await announce(ash, birch)
    await server.wait(2)
    assert "Fight 2" in birch.follow_ping()
    assert birch.channel.id == server.channel.id


async def test_a_night_whose_channel_is_gone_tells_its_host_and_holds_up_no_duel(server, host):
    ash, birch = await join_with_fighters(server, "Ash", "Birch")
    host.channel = server.guild.create_text_channel("doomed")
    await host.slash("host open")
    server.env.backend.delete_channel(host.channel.id)
    await server.wait(3)
    assert "The channel is gone" in host.follow_ping()
    await announce(ash, birch)
    assert "Waiting for **Ash** and **Birch**" in server.board


async def test_a_ring_that_was_deleted_before_a_restart_loses_no_fight(server, host):
    ash, birch = await leave_a_ring_empty(server, host)
    server.env.backend.delete_channel(ash.channel.id)
    ash.channel = server.channel
    await server.restart()
    await announce(ash, birch)
    await server.wait(10)
    assert "Fight 2" in birch.follow_ping()
