"""What a member typed also goes from records that never had their id. `delete` fails if a "zq" is left."""

from dataclasses import replace

import pytest

from bot.arena.moderation.rules import Host
from bot.arena.tournaments.brackets import Format
from bot.arena.tournaments.rules import TournamentOptions
from bot.db import schema
from bot.db.drivers import connect
from tests.privacy.leaver import ASH, BIRCH, CEDAR, ZOE
from tests.service_harness import CHANNEL, HOST, SERVER

pytestmark = pytest.mark.usefixtures("members")


ZOE_AS_HOST = Host(SERVER, ZOE, 'zq said "no"')


async def run_a_tournament(arena, name, caller, canceller):
    tournaments = arena.services.tournaments
    await tournaments.create(caller, CHANNEL, TournamentOptions(name, Format.ELIMINATION, 20, False), 60, None)
    for member in (1, 2, ASH):
        await tournaments.join(SERVER, member)
    await tournaments.start_early(HOST)
    await arena.wait(0)
    for member in (1, 2, ASH):
        await tournaments.join(SERVER, member)
    await tournaments.start_early(HOST)
    await arena.wait(0)
    assert await arena.fight_of(ASH)
    await tournaments.cancel(canceller)
    return (await tournaments.view(SERVER)).id


async def test_a_tournaments_name_goes_with_its_caller_and_a_reason_with_its_giver(arena, delete):
    arena.publisher.down.add("announce")  # So that the notices are still stored.
    ids = [
        await run_a_tournament(arena, "Zq cup", ZOE_AS_HOST, HOST),
        await run_a_tournament(arena, "Spring cup", HOST, ZOE_AS_HOST),
    ]
    await delete()
    states = [(await arena.services.tournaments.view(SERVER, id_)).state for id_ in ids]
    assert [(state.options.name, state.called_off) for state in states] == [
        ("Unnamed tournament", "A host cancelled Unnamed tournament: for a reason"),
        ("Spring cup", "A host cancelled Spring cup: (removed)"),
    ]


@pytest.mark.parametrize("cancelled", [False, True])
async def test_an_ended_guilds_name_goes_from_the_fights_of_its_other_fighters(arena, delete, cancelled):
    guild_id = await arena.found_guild(ZOE, ASH, treasury=30, name="Zq guild")
    if cancelled:
        await arena.agree(ASH, BIRCH)
        await arena.services.moderation.cancel(HOST, await arena.fighter(ASH))
    else:
        await arena.win_by_forfeit(ASH, BIRCH)
    await arena.services.guilds.disband(SERVER, ZOE, guild_id)
    await delete()


async def test_a_retired_fighters_name_goes_from_what_hosts_did_to_its_opponent(arena, delete):
    await arena.agree(ZOE, CEDAR)
    await arena.services.moderation.cancel(replace(HOST, reason="Zqzoe asked"), await arena.fighter(CEDAR))
    await arena.services.fighters.retire(SERVER, ZOE, (await arena.fighter(ZOE)).id)
    await delete()


@pytest.mark.parametrize("name", ["Cup", "the tournament", "Cup, at 5 gp", "Cup 2026", "started", "100% Ünïcode"])
async def test_an_upgrade_finds_the_tournament_of_each_old_act(tmp_path, name):
    named = [
        f"called the tournament {name}, at 20 gp",
        f"opened the check-in of {name}",
        f"started {name}",
        f"cancelled {name}, with all fees returned",
    ]
    driver = await connect(tmp_path / "old.db")
    async with driver.migration_transaction() as tx:
        await schema.migrate(tx, 18)
        for tournament_id in (10, 20):
            await tx.run("INSERT INTO tournaments VALUES (?, 7, '{}', 1, NULL)", tournament_id)
            for id_, what in enumerate([*named, "opened the night"], tournament_id + 1):
                await tx.run("INSERT INTO host_log VALUES (?, 7, 0, 9, ?, '', NULL, NULL, 0)", id_, what)
        await schema.migrate(tx)
        rows = await tx.all("SELECT tournament_id, tournament_name FROM host_log ORDER BY id")
    await driver.close()
    assert list(map(tuple, rows)) == [*[(10, name)] * 4, (None, None), *[(20, name)] * 4, (None, None)]


async def test_what_the_last_release_logged_goes_too(arena, delete):
    arena.publisher.down.add("announce")
    await run_a_tournament(arena, "Zq cup", ZOE_AS_HOST, HOST)
    await run_a_tournament(arena, "Spring cup", HOST, ZOE_AS_HOST)
    [script] = [text for text in schema.migrations().values() if "ADD COLUMN tournament_name" in text]
    async with arena.store.transaction(SERVER) as tx:
        written = list(map(tuple, await tx.all("SELECT * FROM host_log ORDER BY id")))
        for column in ("tournament_id", "tournament_name"):
            await tx.run(f"ALTER TABLE host_log DROP COLUMN {column}")
        for statement in script.split(";")[:-1]:
            await tx.run(statement)
        assert list(map(tuple, await tx.all("SELECT * FROM host_log ORDER BY id"))) == written
    await delete()


@pytest.mark.parametrize("name", ["night", "tournament", "host", "fees returned"])
async def test_a_tournament_named_like_the_bots_own_words_loses_only_its_name(arena, delete, name):
    await run_a_tournament(arena, name, ZOE_AS_HOST, HOST)
    await arena.open_night()
    await delete()
    log = await arena.store.reader.all("SELECT what FROM host_log ORDER BY id")
    assert [row["what"] for row in log] == [
        "called the tournament Unnamed tournament, at 20 gp",
        "opened the check-in of Unnamed tournament",
        "started Unnamed tournament",
        "cancelled Unnamed tournament, with all fees returned",
        "opened the night",
    ]
    called_off = (await arena.services.tournaments.view(SERVER)).state.called_off
    assert called_off == "A host cancelled Unnamed tournament: for a reason"
