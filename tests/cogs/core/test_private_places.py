"""Which channels count as wider than others. tests/wire has those that the bot cannot view at all."""

import discord
import pytest

from bot.live.delivery import Placement
from tests.cogs.arena.fights import create
from tests.cogs.server import text_of


@pytest.fixture
def channel(server):
    """Call it with the roles that may view a new channel, or with none for all. The bot may view it."""
    guild, roles = server.guild, {name: server.guild.create_role(name) for name in ("staff", "players")}
    [own] = [role for role in guild.roles.values() if guild.me.get_role(role.id) and role.id != guild.id]

    def make(*names):
        views = {guild.default_role: False, own: True} | {roles[name]: True for name in names} if names else {}
        overwrites = {role: discord.PermissionOverwrite(view_channel=view) for role, view in views.items()}
        return guild.create_text_channel("side", overwrites=overwrites)

    return make


async def test_a_game_may_move_only_where_nobody_new_would_see_it(server, channel):
    places = {
        "open": channel(),
        "open too": channel(),
        "both": channel("staff", "players"),
        "staff": channel("staff"),
        "staff too": channel("staff"),
        "players": channel("players"),
    }
    await server.env.settle()
    may_move = server.env.bot.places.may_move
    reach = {
        name: {other for other, to in places.items() if await may_move(Placement(source.id), Placement(to.id))}
        for name, source in places.items()
    }
    assert reach["open"] == set(places)
    assert reach["both"] == {"both", "staff", "staff too", "players"}
    assert reach["staff"] == {"staff", "staff too"}
    assert reach["players"] == {"players"}


async def test_the_host_of_a_private_night_is_not_told_in_an_open_channel(server, channel):
    host = server.join("host", administrator=True)
    host.channel, backstage = channel("staff"), channel("staff")
    await host.slash("host open")
    server.env.backend.delete_channel(host.channel.id)
    await server.wait(3)
    assert "The channel is gone" in text_of(backstage.history()[-1])
    assert not [message for message in server.public() if "The channel is gone" in text_of(message)]


async def test_a_replay_is_for_those_who_can_view_its_channel(server, channel, ben):
    ada, admin = (server.join(name, administrator=True) for name in ("ada", "admin"))
    ada.channel = channel("staff")
    await create(ada, "Ash")
    await ada.slash("arena spar")
    await ada.slash("arena forfeit")
    await ada.press("Yes, forfeit")
    assert "only its players" in (await ben.slash("arena replay", fight="Ash")).text
    assert "Ash vs" in (await admin.slash("arena replay", fight="Ash")).text
