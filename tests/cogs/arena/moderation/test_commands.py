import discord
import pytest
from simcord import SetupError

from tests.cogs.arena.fights import announce, create, exported, forfeit, gold, join_with_fighters, knock_out, ready
from tests.cogs.server import pings_of, text_of

pytestmark = pytest.mark.usefixtures("scripted_rules")
BOARD = "⚔️ Arena night"
WEEKLY = {"weekday": "Friday", "time": "7:30 pm", "timezone": "new york"}


@pytest.fixture
def admin(server):
    return server.join("admin", manage_guild=True, manage_events=True, manage_roles=True)


async def test_host_commands_are_for_hosts(ada):
    with pytest.raises(SetupError):
        await ada.slash("host open")


async def test_a_host_runs_the_list_and_every_act_is_logged(server, host, dice):
    ash, birch, cedar, dale, elm, fir = await join_with_fighters(server, "Ash", "Birch", "Cedar", "Dale", "Elm", "Fir")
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
    ash, birch = await join_with_fighters(server, "Ash", "Birch")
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
    staff = server.guild.create_role("Staff")
    server.guild.create_text_channel("staff", overwrites={staff: discord.PermissionOverwrite(view_channel=True)})
    assert "has permissions that others lack" in (await admin.slash("host schedule", role=staff)).text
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
    ash, birch = await join_with_fighters(server, "Ash", "Birch")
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


async def test_a_newcomer_joins_a_night_in_three_taps_and_can_leave(server, host, ada):
    [ash] = await join_with_fighters(server, "Ash")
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
    ash, birch, cedar, dale = await join_with_fighters(server, "Ash", "Birch", "Cedar", "Dale")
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


async def test_a_host_cannot_favour_themselves(server, host):
    others = await join_with_fighters(server, "Ash", "Birch")
    await create(host, "Oak")
    assert "another host" in (await host.slash("host adjust", fighter="Oak", reason="x", gold=1)).text
    assert "another host" in (await host.slash("host warn", member=host, reason="x", bar_days=0)).text
    await host.slash("tournament create", name="Cup", minutes=1)
    for member in (host, *others):
        await member.slash("tournament join")
    await server.wait(61)
    assert "another host" in (await host.slash("tournament cancel", reason="I am losing")).text


async def test_whoever_is_waiting_hears_when_their_fight_is_off(server, host):
    members = await join_with_fighters(server, "Ash", "Birch", "Cedar", "Dale", "Elm", "Fir", "Gum", "Hazel")
    await host.slash("settings arena", rings=1)
    await host.slash("host open")
    for pair in zip(members[::2], members[1::2], strict=True):
        await announce(*pair)
    await host.slash("host conditions", specs=False)
    assert "Lift it for the night" in (await host.slash("host conditions", fight=2, specs=True)).text
    await server.wait()
    await host.slash("host warn", member=members[2], reason="x", bar_days=1)
    await host.slash("host cancel", fighter="Elm", reason="x")
    await host.slash("host close")
    await server.wait()
    assert "Cedar vs Dale is off" in members[3].follow_ping()
    assert "Elm vs Fir is off" in members[5].follow_ping()
    assert "No more fights are called tonight." in members[7].follow_ping()
    assert "Time is up" in (await members[7].slash("arena list")).text


async def test_a_short_night_just_before_the_weekly_one_does_not_swallow_it(server, host):
    await host.slash("host schedule", weekday="Thursday", time="0:16", timezone="UTC")
    await host.slash("host open")
    await server.wait(90)
    await host.slash("host close")
    await server.wait(2)
    assert "The call for fights is" in server.said(BOARD)
    first, host.channel = server.channel, server.guild.create_text_channel("den")
    changed = (await host.slash("host schedule", hours=2)).text
    assert "already gathering" in changed
    assert f"<#{first.id}>" in changed
    assert f"<#{host.channel.id}>" in (await host.slash("host schedule", here=True)).text
    assert f"It had gathered in <#{first.id}>" in (await host.slash("host open")).text
