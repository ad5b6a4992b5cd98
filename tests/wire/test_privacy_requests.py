"""`critfizzle privacy` beside a running bot, on either database."""

import asyncio
import json

import pytest

from tests.databases import contents
from tests.wire.check import Duel
from tests.wire.command_line import critfizzle
from tests.wire.faulty import FaultyStandin
from tests.wire.people import RUN, BotProcess
from tests.wire.standin import Standin
from tests.wire.test_postgres import fight_on, fleet, server_of, until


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


@pytest.mark.long
async def test_one_of_two_processes_deletes_a_member_from_the_servers_of_both(cluster, tmp_path):
    address = cluster.new_database()
    async with Standin() as discord:
        fights = [fight_on(discord, shard, 2) for shard in range(2)]
        fights[1].pair[0].user = leaver = fights[0].pair[0].user
        async with fleet(discord, tmp_path, address, 2, range(2)):
            await asyncio.gather(*(fight.half_a_round() for fight in fights))
            ended = await critfizzle("privacy", "delete", leaver["id"], "-y", "--database", address, folder=tmp_path)
            assert (ended.status, "Waiting for the running bot" in ended.out) == (0, True)
            await until(lambda: all(fight.pair[1].controls("Replay") for fight in fights))
        assert not discord.faults
    assert leaver["id"] not in str(await contents(address))
    assert (await critfizzle("check", "--database", address, folder=tmp_path)).status == 0
