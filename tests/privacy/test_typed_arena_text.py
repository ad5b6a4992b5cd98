"""What a member typed also goes from records that never had their id. `delete` fails if a "zq" is left."""

from dataclasses import replace

import pytest

from bot.arena.moderation.rules import Host
from bot.arena.tournaments.brackets import Format
from bot.arena.tournaments.rules import TournamentOptions
from tests.privacy.leaver import ASH, BIRCH, CEDAR, ZOE, delete, members  # noqa: F401
from tests.service_harness import CHANNEL, HOST, SERVER

# ruff: noqa: F811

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
    assert [(state.charter.name, state.called_off) for state in states] == [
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
