"""The page's clock, under a small bot whose timer does what the test tells it to."""

import asyncio
import time
from contextlib import asynccontextmanager

import discord
from discord.ext import tasks
from simcord import Env

from bot.app.live_page import LivePage, seconds_behind
from tests.wire.browser_tab import Tab
from tests.wire.command_line import TIMEOUT


class TimedBot(discord.Client):
    def __init__(self):
        super().__init__(intents=discord.Intents(guilds=True))
        self.chores = []
        self.clicks = []
        self.board = None

    async def setup_hook(self):
        self.timer.start()

    @tasks.loop(seconds=0.1)
    async def timer(self):
        while self.chores:
            await self.chores[0]()
            self.chores.pop(0)

    async def unprompted(self, chore):
        self.chores.append(chore)
        async with asyncio.timeout(TIMEOUT):
            while self.chores:  # noqa: ASYNC110 - there is no event to wait on.
                await asyncio.sleep(0.01)

    async def draw(self, text, button_id):
        view = discord.ui.View().add_item(discord.ui.Button(label="Attack", custom_id=button_id))
        view.stop()
        write = self.board.edit if self.board else self.guilds[0].text_channels[0].send
        self.board = await write(content=text, view=view)

    async def on_interaction(self, interaction):
        self.clicks.append(interaction.data["custom_id"])
        await interaction.response.defer()


@asynccontextmanager
async def first_round():
    """A bot, and a tab in which a board has appeared by itself."""
    bot = TimedBot()
    env = Env(bot)
    server = env.create_guild()
    page = LivePage(env, server.create_text_channel("arena"), [server.add_member(env.create_user("Ada"))], port=0)
    env.backend.advance_clock(seconds_behind(env))
    await env.start()
    try:
        async with page, Tab(page.url) as tab:
            ticking = asyncio.create_task(page.keep_time())
            await bot.unprompted(lambda: bot.draw("Round 1", "attack:1"))
            async with asyncio.timeout(TIMEOUT):
                while not tab.messages:
                    await tab.poll()
            yield bot, tab
            await tab.act("close")
            await ticking
    finally:
        await env.shutdown()


async def test_a_quiet_tick_leaves_the_page_alone():
    async with first_round() as (bot, tab):
        revision = tab.state["publishedRevision"]
        for _ in range(2):
            await bot.unprompted(lambda: asyncio.sleep(0))
        await tab.poll()
        assert tab.state["publishedRevision"] == revision


async def test_a_click_counts_though_the_page_has_changed_around_it():
    async with first_round() as (bot, tab):
        await bot.unprompted(lambda: bot.draw("Round 1, hurry", "attack:1"))
        assert await tab.press("Attack")
        assert bot.clicks == ["attack:1"]


async def test_a_click_waits_for_a_tick_under_way():
    async with first_round() as (bot, tab):
        begun = asyncio.Event()

        async def slow_chore():
            begun.set()
            await asyncio.to_thread(time.sleep, 0.2)

        bot.chores.append(slow_chore)
        await begun.wait()
        assert await tab.press("Attack")
        assert bot.clicks == ["attack:1"]


async def test_a_click_never_lands_on_a_newer_button_in_the_same_place():
    async with first_round() as (bot, tab):
        await bot.unprompted(lambda: bot.draw("Round 2", "attack:2"))
        assert not await tab.press("Attack")
        assert bot.clicks == []
        assert await tab.press("Attack")
        assert bot.clicks == ["attack:2"]


async def test_the_page_script_carries_our_patches():
    async with first_round() as (_, tab):
        script = await tab.script()
    assert "function renderSnapshot" in script
    assert "MAX_PRESS_MS" in script
