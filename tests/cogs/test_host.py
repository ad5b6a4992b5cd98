import discord
import pytest
from simcord import SetupError

from tests.cogs.fights import announce, crowd, exported, forfeit, gold, knock_out, ready
from tests.cogs.server import pings_of, text_of

pytestmark = pytest.mark.usefixtures("scripted_rules")
BOARD = "⚔️ Arena night"
WEEKLY = {"weekday": "Friday", "time": "7:30 pm", "timezone": "new york"}


@pytest.fixture
def admin(server):
    return server.join("admin", manage_guild=True, manage_events=True, manage_roles=True)


def forbid(server, **permissions):
    """Moves everyone who joins from now on to a channel where the bot lacks these."""
    overwrite = discord.PermissionOverwrite(**permissions)
    [own_role] = [
        role for role in server.guild.roles.values() if server.guild.me.get_role(role.id) and role.id != server.guild.id
    ]
    server.channel = server.guild.create_text_channel("strict", overwrites={own_role: overwrite})


async def test_host_commands_are_for_hosts(ada):
    with pytest.raises(SetupError):
        await ada.slash("host open")


async def test_a_host_runs_the_list_and_every_act_is_logged(server, host, dice):
    ash, birch, cedar, dale, elm, fir = await crowd(server, "Ash", "Birch", "Cedar", "Dale", "Elm", "Fir")
    await host.slash("settings arena", rings=1)
    await host.slash("host open")
    assert "already open" in (await host.slash("host open")).text
    for pair in ((ash, birch), (cedar, dale), (elm, fir)):
        await announce(*pair)
    assert "**Elm vs Fir** is fight **3**" in server.board
    await host.slash("host conditions", start="Melee range", specs=False)
    await server.wait()
    assert "`2` Cedar vs Dale\n`3` Elm vs Fir" in server.said(BOARD)
    assert "Cedar vs Dale, is next" in cedar.follow_ping()
    assert "These are: 2, 3" in (await host.slash("host move", fight=1, place=1)).text
    await host.slash("host move", fight=3, place=1, reason="Elm must leave early")
    await server.wait()
    assert "`3` Elm vs Fir\n`2` Cedar vs Dale" in (await ash.slash("arena list")).text
    await host.slash("host next")
    await server.wait()
    assert "Conditions: start at melee, no specs." in elm.follow_ping()
    assert [thread.name for thread in server.channel.threads] == ["Ring 1", "Ring 2"]

    for member in (ash, birch, fir):
        member.follow_ping()
    await ready(ash, birch, elm, fir)
    await server.wait(31)
    await elm.press("Attack")
    host.channel = elm.channel
    assert "not in this fight" in (await host.press("Status")).text
    host.channel = server.channel
    await host.slash("host cancel", fighter="Ash", reason="coaching")
    await server.wait()
    assert "A host cancelled it: coaching" in text_of(ash.messages()[0])
    assert await gold(ash, birch) == [100, 100]
    await knock_out(dice, elm, fir, winner=elm)
    assert not [label for label in elm.buttons() if label.startswith("Vote")]
    assert "gave Fir 20 gp for roleplay" in (await host.slash("host award", member=fir, gold=20)).text
    assert "rests until the night ends" in (await fir.press("Pair me again")).text
    await host.slash("host cancel", fighter="Cedar", reason="no time")
    await host.slash("host close")
    await server.wait()
    assert "**Elm** beat Fir" in server.said("The night's report")
    assert "20 gp for roleplay" in (await host.slash("host report")).text
    log = (await host.slash("host log")).text
    assert f"<@{host.id}> moved fight 3 to place 1 on the list.\n> Elm must leave early" in log
    assert log.count(f"<@{host.id}>") == 8


async def test_warning_barring_and_correcting_are_done_in_the_open(server, host):
    ash, birch = await crowd(server, "Ash", "Birch")
    await host.slash("host warn", member=ash, reason="coaching @everyone", bar_days=2)
    assert pings_of(server.public()[-1]) == [ash.id]
    assert not server.public()[-1].mention_everyone
    assert "barred" in (await ash.slash("arena challenge")).text
    await host.slash("host warn", member=ash, reason="apologised", bar_days=0)
    assert "challenges anyone" in (await ash.slash("arena challenge")).text
    assert "has only 100 gp" in (await host.slash("host adjust", fighter="Birch", reason="x", gold=-101)).text
    await host.slash("host adjust", fighter="Birch", reason="lost fight of last week", gold=40, points=5)
    assert "corrected Birch: +40 gp, +5 points" in server.board
    assert [(await exported(birch))[key] for key in ("gold", "rank")] == [140, "Journeyman"]
    assert "A host's correction" in (await birch.slash("fighter ledger")).text
    about_ash = (await host.slash("host log", member=ash)).text
    assert "lifted the bar" in about_ash
    assert "Birch" not in about_ash


async def test_a_schedule_is_set_changed_skipped_and_ended(server, host):
    assert "No weekly night" in (await host.slash("host schedule")).text
    assert "Add: timezone" in (await host.slash("host schedule", weekday="Friday", time="19:30")).text
    assert "as a time" in (await host.slash("host schedule", **WEEKLY | {"time": "25:00"})).text
    assert (await host.suggestions("host schedule", "timezone", "new y"))[0] == "America/New_York"
    assert "Fridays at 19:30 America/New\\_York time, for 3 h" in (await host.slash("host schedule", **WEEKLY)).text
    assert "Fridays at 19:30 America/New\\_York time, for 2 h" in (await host.slash("host schedule", hours=2)).text
    assert "Skipped" in (await host.press("Skip the next")).text
    await server.restart()
    assert "Skipped" not in (await host.press("Put it back")).text
    await host.press("End the schedule")
    await host.press("End it")
    assert "No weekly night" in (await host.slash("host schedule")).text


async def test_members_take_and_drop_the_role_that_a_night_pings(server, admin, ada):
    role = server.guild.create_role("Fight fans", mentionable=True)
    await admin.slash("host schedule", role=role, **WEEKLY)
    await admin.slash("host open")
    await server.wait()
    assert [pinged.id for pinged in server.latest("The Arena is open").role_mentions] == [role.id]
    await ada.press("Ping me")
    assert ada.roles == {"Fight fans"}
    await ada.press("Ping me")
    assert not ada.roles
    await admin.press("Ping no role")
    assert "pings no role" in (await ada.press("Ping me")).text


async def test_nobody_gets_a_role_through_the_bot_that_they_could_not_give(server, host, admin):
    plain, mighty = (
        server.guild.create_role("Fans"),
        server.guild.create_role("Mods", permissions=discord.Permissions(ban_members=True)),
    )
    above = server.guild.roles["host"]
    assert "needs the Manage Roles" in (await host.slash("host schedule", role=plain)).text
    assert "has permissions that others lack" in (await admin.slash("host schedule", role=mighty)).text
    assert "lets nobody hand out" in (await admin.slash("host schedule", role=server.guild.default_role)).text
    server.env.backend.edit_role(server.guild.id, above.id, {"permissions": 0})
    assert "a role of your own above it" in (await admin.slash("settings role", rank="Master", role=above)).text
    await admin.slash("host schedule", role=plain)
    await admin.slash("host open")
    await server.wait()
    server.env.backend.edit_role(
        server.guild.id, plain.id, {"permissions": discord.Permissions(administrator=True).value}
    )
    await admin.press("Ping me")
    assert "Fans" not in admin.roles


async def test_roles_follow_rank(server, admin):
    ash, birch = await crowd(server, "Ash", "Birch")
    for rank in ("Apprentice", "Craftsman"):
        shown = await admin.slash("settings role", rank=rank, role=server.guild.create_role(rank))
    assert "Craftsman: <@&" in shown.text
    await admin.slash("host adjust", fighter="Ash", reason="test", points=30)
    await server.wait()
    assert (ash.roles, birch.roles) == ({"Craftsman"}, {"Apprentice"})
    server.guild.remove_member(birch.actor)
    await admin.slash("settings role", rank="Craftsman")
    await admin.slash("host adjust", fighter="Birch", reason="test", points=30)
    await server.wait()
    assert ash.roles == {"Apprentice"}


async def test_missing_permissions_are_named_and_the_night_goes_on(server, dice):
    forbid(server, create_public_threads=False, mention_everyone=False, attach_files=False)
    admin = server.join("admin", manage_events=True, manage_roles=True)
    ash, birch, cedar = await crowd(server, "Ash", "Birch", "Cedar")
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
    ash, birch, cedar = await crowd(server, "Ash", "Birch", "Cedar")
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


async def test_a_newcomer_joins_a_night_in_three_taps_and_can_leave(server, host, ada):
    [ash] = await crowd(server, "Ash")
    await host.slash("host open")
    await server.wait()
    await ada.press("Join")
    await ada.press("Warrior")
    assert "looking for an opponent" in (await ada.submit(await ada.press("Type my own"), "Cedar")).text
    await server.wait()
    assert "Cedar · Apprentice" in server.said(BOARD)
    await ada.press("Spar while you wait")
    assert "**Cedar vs Ash** is fight **1**" in (await ash.press("Pair me now")).text
    await server.wait()
    assert server.said("Cedar was called to the ring")
    assert "not looking" in (await ash.press("Leave")).text


async def test_the_title_the_season_and_the_hall_of_fame(server, host):
    ash, birch, cedar, dale = await crowd(server, "Ash", "Birch", "Cedar", "Dale")
    assert "title is vacant" in (await ash.slash("arena standings", table="fame")).text
    await host.slash("settings arena", threads=False)
    await host.slash("host open")
    for loser in (birch, dale):
        await announce(ash, loser)
        await server.wait()
        await ready(ash, loser)
        await server.wait(31)
        await forfeit(loser)
    await host.slash("host close")
    await server.wait()
    assert "Ash takes the vacant title" in server.board
    assert "Holds the title" in (await ash.slash("fighter sheet")).text
    await announce(ash, cedar)
    assert "The title is at stake" in server.board
    await ready(ash, cedar)
    await forfeit(ash)
    assert "**Cedar** takes the title!" in server.board
    await birch.slash("arena standings")
    assert "🥇 **Cedar** · 1017 · 1 fight\n🥈 **Ash** · 1014 · 3 fights" in (await birch.choose("This season")).text
    assert "🥇 **Ash** · 2 wins" in (await birch.choose("The night")).text
    assert "**Cedar** holds the title" in (await birch.choose("Hall of fame")).text
