"""The bot as a process, while Discord fails. After each test the books are audited, and nothing is held against it."""

import asyncio

import pytest
import pytest_asyncio

from tests.wire import limits
from tests.wire.check import sheet
from tests.wire.faulty import CALLBACK, FOLLOW_UP, FaultyStandin
from tests.wire.rate_limits import EDIT, POST
from tests.wire.world import TURN, Bout, PigTable, World, finish, gold, tap, until

pytestmark = pytest.mark.asyncio(loop_scope="module")

HOUR = 3600
UNANSWERED = "no answer in 3 s"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    async with FaultyStandin() as discord:
        world = World(discord, tmp_path_factory.mktemp("faults"))
        async with world.bot:
            yield world
        world.connection.close()
        world.expect()


@pytest_asyncio.fixture(loop_scope="module")
async def world(running):
    yield running
    running.expect()
    assert not running.logged("Traceback")
    assert await running.check() == 0


def discord_refused(world, *scenes):
    return sum(world.discord.refused[scene.server] for scene in scenes)


async def test_a_429_or_5xx_on_any_request_of_a_round_loses_nothing(world):
    discord = world.discord

    async def a_round_despite(route, status, **details):
        bout = await world.duel()
        failures = [discord.fail(bout.server, route, status, **details)]
        if route is POST:
            failures.append(discord.kill_tokens(bout.server))
        await bout.end_round()
        await until(lambda: bout.said("**Round 2**") and bout.board)
        for failure in failures:
            assert failure.hits
            failure.mend()
        assert (len(bout.said("**Round 2**")), len(bout.pair[0].controls("Attack"))) == (1, 1)
        await bout.finish()

    async def a_command_that_cannot_be_answered():
        table = await PigTable(world).arrive()
        failure = discord.fail(table.server, CALLBACK, 503)
        await table.pair[0].slash("pig play", {"opponent": table.pair[1]})
        await until(lambda: table.said("challenges you"))
        failure.mend()
        await tap(table.pair[1], "Accept")
        await table.finish()

    await asyncio.gather(
        a_round_despite(CALLBACK, 429, times=1, retry_after=0.1),
        a_round_despite(CALLBACK, 429, retry_after=HOUR),
        a_round_despite(FOLLOW_UP, 500, times=1),
        a_round_despite(FOLLOW_UP, 429, retry_after=HOUR),
        a_round_despite(POST, 429, times=1, retry_after=0.1),
        a_round_despite(POST, 502, times=1, lands=True),
        a_command_that_cannot_be_answered(),
    )
    world.expect(UNANSWERED, UNANSWERED)


async def test_a_board_that_discord_did_not_take_is_tried_again_and_its_turn_waits(world):
    discord = world.discord
    limited, down, table = await asyncio.gather(world.duel(), world.duel(), world.pig())
    limit = discord.fail(limited.server, POST, 429, retry_after=280)
    failures = [limit, discord.fail(down.server, POST, 503), discord.fail(table.server, EDIT, 503)]
    dead_tokens = [discord.kill_tokens(scene.server) for scene in (limited, down, table)]
    await asyncio.gather(limited.end_round(), down.end_round())
    await until(lambda: world.logged("Could not post", limited.id) and world.logged("Could not post", down.id))
    await world.live_through(4 * TURN, step=TURN)
    await until(lambda: world.logged("Could not edit", table.id) and world.logged("Could not post", down.id)[1:])
    assert limit.hits == 1

    for scene, failure, tokens in zip((limited, down, table), failures, dead_tokens, strict=True):
        failure.mend()
        await world.hurry_until(lambda scene=scene: scene.board, step=4)
        tokens.mend()
        await scene.finish()


async def test_a_token_past_its_15_minutes_is_left_alone(world):
    bout, table = await asyncio.gather(world.duel(), world.pig())
    world.skip(16 * 60)
    await until(lambda: bout.said("**Round 2**") and table.said("is out of time"))
    assert not discord_refused(world, bout, table)
    await finish(bout, table, lapses=1)


@pytest.mark.parametrize("game", [World.duel, World.pig])
async def test_a_board_whose_thread_is_closed_or_gone_is_posted_again_with_a_fresh_turn(world, game):
    discord = world.discord
    scenes = archived, locked, deleted, swept = await asyncio.gather(*(game(world, in_thread=True) for _ in range(4)))
    await discord.archive(archived.thread)
    await discord.archive(locked.thread, locked=True)
    await discord.delete_channel(deleted.thread)
    discord.delete_message(swept.board)
    world.skip(2 * TURN)
    await until(lambda: all(scene.board for scene in scenes))
    places = [archived.thread, locked.channel, deleted.channel, swept.thread]
    assert [scene.board["channel_id"] for scene in scenes] == [place["id"] for place in places]
    for person in locked.pair + deleted.pair:
        person.channel = discord.guilds[person.server]["channels"][0]
    await finish(*scenes)


async def test_games_wait_for_lost_permissions_and_go_on_when_they_return(world):
    scenes = await asyncio.gather(world.duel(), world.pig())
    for scene in scenes:
        await world.discord.set_access(scene.server, allowed=False)
    world.skip(15 * 60)
    await until(lambda: all(world.logged("Could not post", scene.id) for scene in scenes))
    await world.live_through(600, step=30)
    assert discord_refused(world, *scenes) < 60, "in ten minutes"
    for scene in scenes:
        await world.discord.set_access(scene.server, allowed=True)
    await finish(*scenes)


async def test_a_duel_whose_channel_is_gone_can_be_brought_to_another(world):
    bout = await Bout(world).arrive()
    doomed = await world.discord.add_channel(bout.server)
    for person in bout.pair:
        person.channel = doomed
    await bout.duel.half_a_round()
    await bout.shown()
    await world.discord.delete_channel(doomed)
    world.skip(TURN)
    await until(lambda: world.logged("Could not post", bout.id))
    for person in bout.pair:
        person.channel = bout.channel
    assert "already in a fight" in (await bout.pair[0].slash("arena spar")).text
    await tap(bout.pair[0], "Show the fight")
    await bout.finish()


async def create(*people):
    for person in people:
        await person.slash("fighter create", {"name": person.user["username"].title(), "class": "Warrior"})


async def agree(one, other):
    await one.slash("arena challenge", {"opponent": other})
    await tap(other, "Accept")


async def duel_with_a_bet(world):
    """The bettor has had the three fights that betting takes, and stakes 25 of 100 gp."""
    bout = await Bout(world).arrive()
    (ada, ben), cy, di, ed = bout.pair, *map(bout.member, ("cy", "di", "ed"))
    await create(ada, ben, cy, di, ed)
    for loser in (di, di, ed):
        await agree(cy, loser)
        for person in (cy, loser):
            await tap(person, "Ready")
        await loser.slash("arena forfeit")
        await tap(loser, "Yes, forfeit")
    await agree(ada, ben)
    await cy.slash("arena bet", {"fighter": "Ada", "gold": 25})
    for person in bout.pair:
        await tap(person, "Ready")
    assert await gold(ada, ben, cy) == [90, 90, 75]
    return await bout.shown(), cy


async def test_a_removed_bot_sends_nothing_and_all_is_intact_when_it_is_back(world):
    discord = world.discord
    removed, down, table, (long_gone, bettor) = await asyncio.gather(
        world.duel(), world.duel(), world.pig(), duel_with_a_bet(world)
    )
    scenes = removed, down, table, long_gone
    for scene in scenes:
        await discord.leave(scene.server, outage=scene is down)
    await until(lambda: all(world.logged(scene.server, "Its games wait") for scene in scenes))
    await world.live_through(600, step=TURN)
    await discord.join(removed.server)
    await discord.join(down.server, outage=True)
    await finish(removed, down)

    await world.hurry_until(lambda: world.logged("Called off match", long_gone.id), step=600)
    for scene in (table, long_gone):
        await discord.join(scene.server)
    await until(lambda: long_gone.said("could not show it for an hour"))
    assert await gold(*long_gone.pair, bettor) == [100, 100, 100]
    await table.finish()
    assert not discord_refused(world, *scenes)


@pytest.mark.parametrize("greeting", ["resume", "identify"])
async def test_nobody_lapses_to_a_dropped_gateway(world, greeting):
    discord = world.discord
    bout, table = await asyncio.gather(world.duel(), world.pig())
    discord.greetings.clear()
    await discord.drop_gateway(resumable=greeting == "resume")
    await until(lambda: discord.waiting_at_the_gateway)
    world.skip(5 * TURN)
    # Discord gives up on the click, but a resumed session still delivers it.
    too_late = discord.fail(bout.server, CALLBACK, 404, code=10062)
    click = asyncio.create_task(bout.end_round())
    await asyncio.sleep(0.1)
    discord.gateway_is_up.set()
    await until(lambda: discord.greetings == [greeting] and bout.board and table.board)
    if greeting == "resume":
        await until(lambda: bout.said("**Round 2**"))
    click.cancel()
    too_late.mend()
    await finish(bout, table)


async def open_night(world, *, in_thread=False):
    night = await Bout(world).arrive(in_thread)
    night.host = night.member("host", admin=True)
    night.host.channel = night.pair[0].channel
    await create(*night.pair)
    night.duel.before = [await sheet(person) for person in night.pair]
    return night


async def fight_and_close(*nights):
    """From the call to the ring."""
    world = nights[0].world
    for night in nights:
        for person in night.pair:
            await tap(person, "Ready")
        await until(lambda night=night: night.board and not night.pair[0].controls("Ready"))
    await asyncio.gather(*(night.heard() for night in nights))
    world.skip(31)
    await finish(*nights, lapses=1)  # The end of the betting.
    for night in nights:
        await night.host.slash("host close")
        await until(lambda night=night: night.said("The night is over") and night.said("night's report"))
        assert [len(night.said(text)) for text in ("The Arena is open", "The night is over", "night's report")] == [
            1
        ] * 3


async def test_a_night_outlasts_failed_posts_a_locked_thread_and_a_removal(world):
    discord = world.discord
    nights = limited, down, locked, removed = await asyncio.gather(
        *(open_night(world, in_thread=number == 2) for number in range(4))
    )
    limit, outage = discord.fail(limited.server, POST, 429, retry_after=HOUR // 4), discord.fail(down.server, POST, 503)
    for night in nights:
        await night.host.slash("host open")
    await until(lambda: limit.hits == 2 <= outage.hits and all(one.said("The Arena is open") for one in nights[2:]))
    await discord.archive(locked.thread, locked=True)
    for person in (locked.host, *locked.pair):
        person.channel = locked.channel
    await discord.leave(removed.server)
    await until(lambda: world.logged(removed.server, "Its games wait"))
    tries = outage.hits
    await world.hurry_until(lambda: outage.hits >= tries + 4, step=5)
    assert limit.hits == 2
    limit.mend()
    outage.mend()
    await world.hurry_until(lambda: all(one.said("The Arena is open") for one in nights), step=TURN)
    assert not discord_refused(world, removed)
    await discord.join(removed.server)
    for night in nights:
        await agree(*night.pair)
    await fight_and_close(*nights)
    assert [one["channel_id"] for one in locked.said("Arena night")] == [locked.thread["id"], locked.channel["id"]]


async def test_a_damaged_match_is_rebuilt_or_held_and_stops_no_other(world):
    night = await open_night(world)
    await night.host.slash("host open")
    await night.host.slash("settings arena", {"rings": 1})
    cy, di = map(night.member, ("cy", "di"))
    await create(cy, di)
    await agree(cy, di)
    await until(lambda: cy.controls("Ready") and night.board)
    ruined, board, (state, opening) = night.id, night.board, night.stored("state, opening")
    bout, table = await asyncio.gather(world.duel(), world.pig())
    world.sql("UPDATE matches SET state = '{' WHERE id IN (?, ?, ?)", ruined, bout.id, table.id)
    world.sql("UPDATE matches SET opening = '{' WHERE id = ?", ruined)
    assert await world.check() == 1
    world.skip(2 * TURN)
    await until(lambda: bout.said("**Round 2**") and table.said("is out of time"))
    await finish(bout, table, lapses=1)
    await world.live_through(300, step=TURN)
    assert "record is damaged" in (await cy.click(*cy.controls("Ready")[0])).text
    world.discord.delete_message(board)
    await agree(*night.pair)
    await fight_and_close(night)
    assert [len(world.logged(id_)) for id_ in (ruined, bout.id, table.id)] == [1, 1, 1]

    world.sql("UPDATE matches SET state = ?, opening = ? WHERE id = ?", state, opening, ruined)
    await world.hurry_until(lambda: cy.controls("Cancel"), step=10)
    await tap(cy, "Cancel")
    assert await gold(cy, di) == [100, 100]


async def test_a_reset_token_stops_the_bot_with_one_line_and_the_next_start_goes_on(world):
    """That start also meets one match that is damaged, and one beyond repair."""
    discord, bot = world.discord, world.bot
    bout, table, ruined, night = await asyncio.gather(world.duel(), world.pig(), world.duel(), open_night(world))
    discord.token_is_reset = True
    await night.host.slash("host open")
    await until(lambda: discord.refused[night.server] == 2)
    await discord.drop_gateway(resumable=False, code=4004)
    assert await bot.process.wait() == 1
    assert bot.log.read_text().splitlines()[-1].startswith("Discord no longer accepts the token.")

    [opening] = ruined.stored("opening")
    world.sql("UPDATE matches SET state = '{' WHERE id IN (?, ?)", table.id, ruined.id)
    world.sql("UPDATE matches SET opening = '{' WHERE id = ?", ruined.id)
    world.skip(10 * TURN)
    discord.token_is_reset = False
    discord.gateway_is_up.set()
    await bot.__aenter__()
    await finish(bout, table)
    assert [len(world.logged("ERROR", scene.id)) for scene in (table, ruined)] == [1, 1]
    assert "Fights are called" in limits.text_of((await until(lambda: night.said("Arena night")))[0])
    await until(lambda: night.said("The Arena is open"))

    world.sql("UPDATE matches SET opening = ? WHERE id = ?", opening, ruined.id)
    await world.hurry_until(lambda: ruined.board, step=5)
    await ruined.finish()
