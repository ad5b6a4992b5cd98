"""`critfizzle privacy` beside a running bot, on either database."""

import asyncio
import json

import pytest

from tests.databases import contents
from tests.wire.check import Duel
from tests.wire.command_line import critfizzle
from tests.wire.faulty import FaultyStandin
from tests.wire.people import RUN, BotProcess
from tests.wire.test_postgres import server_of, until


@pytest.mark.long
async def test_the_operator_exports_and_deletes_while_others_play_on(database, tmp_path):
    async def operate(*words):
        return await critfizzle(*map(str, words), folder=tmp_path, env=bot.env)

    async with FaultyStandin() as discord:
        bot = BotProcess(discord, RUN, tmp_path)
        bot.env["CRITFIZZLE_DATABASE"] = str(database)
        fights = forfeited, removed, playing = [Duel(discord, clicks=1) for _ in range(3)]
        leaver, stayer = forfeited.pair
        member, gone = leaver.user["id"], server_of(removed)
        async with bot:
            await asyncio.gather(*(fight.begin() for fight in fights))
            await discord.leave(str(gone))
            exported = await operate("privacy", "export", f"<@{member}>", "-o", "out.json")
            *deleted, refused, _ = await asyncio.gather(
                operate("privacy", "delete", member, "--yes"),
                operate("privacy", "delete", "--server", gone, "--yes"),
                operate("privacy", "delete", "--server", server_of(playing), "--yes"),
                playing.round(),
            )
            assert [one.status for one in (exported, *deleted)] == [0, 0, 0], deleted
            assert (refused.status, "still in server" in refused.err) == (1, True)
            await until(lambda: stayer.controls("Rematch") or stayer.controls("Replay"))
            await playing.finish()
            assert "All is in order. Matches: 2;" in (await operate("check")).out
        assert not discord.faults
    assert "Ada" in [one.get("name") for one in json.loads((tmp_path / "out.json").read_text())["records"]]
    stored = str(await contents(database))
    assert (member in stored, str(gone) in stored) == (False, False)
