"""What holds for every command."""

import logging
import re

import discord
import pytest

from bot.core.errors import Unavailable
from bot.core.stale import Seen
from bot.matches.presenter import MatchRef
from bot.servers.service import Area
from cogs.core import rate_limits
from cogs.core.cards import Card
from cogs.core.client import Feature, Interaction, Route, route
from cogs.core.controls import button
from cogs.core.gate import Gate
from cogs.core.text import bar, plain
from tests.cogs.server import text_of


async def test_an_unexpected_failure_gets_an_apology_with_a_reference_that_is_in_the_log(server, ada, caplog):
    server.env.bot.services.fighters.owned_by = None
    answer = await ada.slash("fighter list")
    [record] = [record for record in caplog.records if record.levelno == logging.ERROR]
    caplog.clear()
    assert answer.private
    assert re.search("`(.+)`", answer.text)[1] in record.getMessage()
    assert record.exc_info[0] is TypeError


async def answer_to(server, member, handler):
    server.env.bot.routes["probe"] = Route(handler, None)
    await server.env.bot.get_channel(server.channel.id).send(**Card("x", rows=[[button("Probe", "probe")]]).for_send())
    return (await member.press("Probe")).text


async def test_a_routes_arguments_are_parsed_by_their_annotations(server, ada):
    received = []

    class TypedCog(Feature):
        @route("typed")
        async def typed(self, interaction: Interaction, ref: MatchRef, number: int, area: Area, *rest: str):
            received.extend([ref.id, ref.server_id == interaction.guild_id, number, area is Area.DICE, *rest])
            await interaction.response.defer()

    bot = server.env.bot
    await bot.add_cog(TypedCog(bot))
    await bot.get_channel(server.channel.id).send(**Card("x", rows=[[button("Go", "typed:7:-1:dice:2:b")]]).for_send())
    await ada.press("Go")
    assert received == [7, True, -1, True, "2", "b"]


def test_a_seen_takes_two_pieces_of_an_id_and_a_bool_is_1_or_0():
    parsed = Route(None, None, [Seen, bool, bool]).parse(None, ["7", "af", "1", "0", "rest"])
    assert list(parsed) == [Seen(7, "af"), True, False, "rest"]


async def test_a_route_with_an_argument_that_cannot_be_parsed_stops_the_start(server):
    class RatioCog(Feature):
        @route("ratio")
        async def ratio(self, interaction: Interaction, ratio: float): ...

    with pytest.raises(TypeError, match="cannot be read from a control's id"):
        await server.env.bot.add_cog(RatioCog(server.env.bot))


@pytest.mark.parametrize(("commits", "advice"), [(False, "Try again"), (True, "Look before you do it again")])
async def test_a_database_failure_says_try_again_only_if_nothing_was_done(
    server, ada, monkeypatch, caplog, commits, advice
):
    store = server.env.bot.store

    async def fail(*_query):
        raise Unavailable("no server listens there")

    async def act_then_read(interaction):
        if commits:
            await server.env.bot.services.settings.change(interaction.guild_id, lambda settings: settings)
        with monkeypatch.context() as patch:
            patch.setattr(store.reader._reader, "all", fail)
            await store.reader.all("SELECT 1")

    assert advice in await answer_to(server, ada, act_then_read)
    caplog.clear()


async def test_a_member_whose_request_meets_a_long_rate_limit_is_told_how_long(server, ada):
    async def meet_a_limit(_interaction):
        raise discord.RateLimited(41.2)

    assert "Try again in 42 s" in await answer_to(server, ada, meet_a_limit)


async def test_a_request_gives_up_its_place_in_a_long_queue_and_the_bucket_goes_on(monkeypatch):
    monkeypatch.setattr(rate_limits, "MAX_QUEUE_WAIT", 0)
    bucket = rate_limits.Bucket(rate_limits.MAX_SLEEP)
    async with bucket:
        with pytest.raises(discord.RateLimited):
            await bucket.acquire()
    async with bucket:
        assert bucket.outgoing == 1


async def test_a_member_over_the_rate_limit_is_told_to_wait(server, ada, ben):
    server.env.bot.gate = Gate(2)
    await ada.slash("help")
    await ada.suggestions("fighter use", "name")
    await ada.choose("Pig")
    assert "over 2 actions in a minute" in (await ada.slash("help")).text
    assert "Critfizzle" in (await ben.slash("help")).text
    await server.env.advance_time(60)
    assert "Critfizzle" in (await ada.slash("help")).text


async def test_a_card_is_cut_to_fit(server):
    rows = [[button(f"{row}{place}", f"x:{row}:{place}") for place in range(5)] for row in range(5)]
    card = Card("a section\n\n" * 900, "title" * 99, footer="the end", rows=rows, pings=[server.guild.owner.id])
    message = await server.env.bot.get_channel(server.channel.id).send(**card.for_send())
    assert text_of(message).endswith("…\n-# the end")


async def test_discord_py_is_left_holding_no_view(server, ada):
    await ada.slash("help")
    await ada.press("Fight now")
    await ada.press("Mage")
    await ada.press("Type my own")
    kept = server.env.bot._connection._view_store
    assert [kept._views, kept._modals, kept._synced_message_views] == [{}, {}, {}]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("# big\n> quote", "\\# big > quote"),
        ("-# small", "\\-# small"),
        ("12. item", "12\\. item"),
        ("<@1> ||x|| `y` \\", "\\<@\u200b1> \\|\\|x\\|\\| \\`y\\` \\\\"),
        ("discord.gg/x https://a.b", "discord\u200b.gg/x https:\u200b//a.b"),
        ("Zoë O'Neil-Smith (3)", "Zoë O'Neil-Smith (3)"),
    ],
)
def test_typed_text_stays_text(typed, shown):
    assert plain(typed) == shown


@pytest.mark.parametrize(("value", "cells"), [(-5, 0), (0, 0), (1, 1), (50, 5), (99, 9), (100, 10), (120, 10)])
def test_a_bar_is_empty_or_full_only_when_that_is_so(value, cells):
    assert bar(value, 100).count("▰") == cells
