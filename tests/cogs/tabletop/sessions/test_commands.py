import pytest

from bot.tabletop.sessions.log import log_action
from bot.tabletop.sessions.seats import Actor
from tests.cogs.server import download, pings_of, text_of
from tests.scripted_dice import Script, seeded_die


@pytest.fixture
def dee(server):
    return server.join("dee")


@pytest.fixture
def load_dice(randomness):
    def load(*faces):
        randomness.die = Script(*faces)

    return load


@pytest.fixture
async def party(server, dee, ada, ben, randomness):
    """Dee is the DM. Ada's Tamsin is a Tirae human with 15s (+2), and Ben's Borin is generic, with 18s (+4)."""
    randomness.die = lambda sides: 5
    await ada.slash("character roll", name="Tamsin", species="human")
    randomness.die = lambda sides: 6
    await ben.slash("character roll", name="Borin")
    randomness.die = seeded_die(1)
    await dee.slash("session start", title="The Barrow")
    await ada.press("Join")
    await ben.press("Join")


def seen_by(member):
    return "\n".join(map(text_of, member.messages()))


async def log_of(answer):
    return (await download(answer.messages[-1])).decode()


async def test_one_tap_joins_and_a_seat_can_be_changed_or_left(party, server, dee, ada, ben):
    assert "Tamsin" in server.board
    assert "Borin" in server.board
    assert "already has a session" in (await ada.slash("session start")).text
    await ada.slash("character roll", name="Wren")
    assert "playing **Tamsin**" in (await ada.press("Join")).text
    await ada.choose("Wren")
    assert "Wren" in server.said("The Barrow")
    assert "Tamsin" not in server.said("The Barrow")
    assert "Did you mean Tamsin" in (await ada.slash("session join", character="tamsen")).text
    assert "joins as **Tamsin**" in (await ada.slash("session join", character="tamsin")).text
    rolled = await ada.slash("roll", expression="1d1+@str")
    assert "**3**" in rolled.text, "a stat is the seated character's, not the active one's"
    assert "Only this session's DM" in (await ada.slash("session leave", member=ben)).text
    await dee.slash("session leave", member=ben)
    await ada.slash("session leave")
    assert "Nobody has joined" in (await ben.slash("session show")).text


async def test_a_newcomer_is_seated_in_three_steps_and_warned_before_losing_the_seat(server, dee, ada):
    await dee.slash("session start", title="The Barrow")
    assert (await ada.press("Join")).private
    await ada.submit(await ada.press("Tirae elf"), "Lirael")
    assert "Lirael" in server.said("The Barrow")
    assert "played by ada" in server.board
    assert "lose your seat in **The Barrow**" in (await ada.slash("character roll", name="Lirael")).text
    assert "lose your seat in **The Barrow**" in (await ada.slash("character delete", name="Lirael")).text
    await ada.press("Delete")
    assert "Nobody has joined" in (await dee.slash("session show")).text


async def test_a_call_fills_in_across_a_restart(party, server, dee, ada, ben, host, load_dice):
    await dee.slash("session call", what="dex save", difficulty=15)
    assert set(pings_of(server.public()[-1])) == {ada.id, ben.id}
    load_dice(3, 13)
    await ada.press("Advantage")
    assert "already rolled" in (await ada.press("Roll")).text
    await server.restart()
    assert "no seat" in (await host.press("Roll")).text
    assert "Only this session's DM" in (await ben.press("DM: roll the rest")).text
    load_dice(10)
    await dee.press("DM: roll the rest")
    assert "✅ Tamsin: **15**\n-# d20 [13, ~~3~~] + 2, advantage" in server.board
    assert "❌ Borin: **14**\n-# d20 [10] + 4" in server.board
    assert "1 of 2 succeed" in server.board
    assert "Roll" not in ben.buttons()


async def test_secrets_reach_the_dm_alone(party, server, dee, ada, ben, load_dice):
    load_dice(9, 20)
    called = await dee.slash("session call", what="Stealth", difficulty=97, hide="difficulty", players="tamsin")
    assert called.result.response.ephemeral, "a public answer would show the command's options"
    assert "did not ask you" in (await ben.press("Roll")).text
    await ada.press("Roll")
    assert "🎲 Tamsin: **11**" in server.board
    assert "Only this session's DM" in (await ada.press("DM: see all")).text
    assert "Difficulty 97\n❌ Tamsin" in (await dee.press("DM: see all")).text

    await dee.slash("session call", what="Insight", hide="results", players="Borin")
    await ben.press("Roll")
    assert "Borin has rolled" in server.board
    load_dice(1, 1)
    await dee.slash("session roll", expression="1d1+7000 ambush")
    assert "8003" in (await ada.slash("session roll", expression="1d1+8000+@dex pickpocket")).text
    assert "Only this session's DM" in (await ben.press("DM: open")).text
    assert "8003" in (await dee.press("DM: open")).text

    await dee.slash("session pause")
    await dee.press("Resume")
    await dee.slash("session end")
    await dee.press("End the session")
    await server.restart()
    assert "Only this session's DM" in (await ben.press("DM's copy")).text
    public = seen_by(ben) + await log_of(await ben.slash("session log"))
    full = await log_of(await dee.press("DM's copy"))
    for secret in ("ifficulty 97", "a failure", "nat 20", "7001 ←", "ambush", "8003 ←", "pickpocket"):
        assert secret in full
        assert secret not in public


async def test_awards_say_who_can_level_and_a_failed_one_changes_nothing(party, dee, ada, load_dice):
    assert "Only this session's DM" in (await ada.slash("session award", xp=5)).text
    assert "awards nothing" in (await dee.slash("session award")).text
    load_dice((100, 50))
    text = (await dee.slash("session award", gold=1001, hit_dice=5, goal="major", reason="The wight")).text
    assert "**Tamsin** +1,000 xp, +500 gold" in text
    assert "**Borin** +500 xp, +500 gold" in text
    assert "Left over: 1 gold" in text
    assert "🎉 **Tamsin** can level up" in text
    assert "Borin has only 500 xp" in (await dee.slash("session award", xp=-600, each=True)).text
    assert "1,000 xp · 500 gold · can level up" in (await dee.slash("session show")).text
    assert await dee.suggestions("session award", "players", "Borin, ") == ["Borin, Tamsin"]


async def test_options_are_read_by_all_and_changed_by_the_dm(party, server, dee, ada):
    await dee.slash("session options")
    await dee.choose("Parrying: contest")
    await server.restart()
    await dee.choose("Equipment dice: may be added")
    answer = await ada.press("Table options")
    assert "Parrying: **contest**" in answer.text
    assert "Equipment dice: **may be added**" in answer.text
    with pytest.raises(AssertionError, match="no menu"):
        await ada.choose("Parrying")


async def test_a_pause_of_weeks_and_the_recap(party, server, dee, ada, ben, load_dice):
    load_dice(20)
    await ben.slash("check", what="athletics")
    await dee.slash("session award", gold=30, players="Borin")
    await ben.slash("session leave")
    async with server.env.bot.store.transaction(server.guild.id) as tx:
        await log_action(tx, Actor(server.guild.id, server.channel.id, dee.id), "fight", "Three goblins fell.", 0)
    await server.idle(minutes=60)
    await dee.slash("session pause", note="At the *door*")
    assert "paused" in (await dee.slash("session award", xp=1)).text
    await server.restart(downtime=21 * 86_400)
    assert "Only this session's DM" in (await ada.press("Resume")).text
    back = await dee.slash("session resume")
    assert pings_of(back.messages[0]) == [ada.id]
    assert r"At the \*door\*" in back.text
    assert "Three goblins fell." in back.text
    assert "not paused" in (await dee.press("Resume")).text
    await server.idle(minutes=10)
    await dee.slash("session end")
    await dee.press("End the session")
    for words in ("1 h 10 min in 2 sittings", f"Borin <@{ben.id}> +30 gold", "Tamsin", "Three goblins", "nat 20"):
        assert words in server.board
    assert "Award: Borin +30 gold" in (await download(server.public()[-1])).decode()
    await ada.slash("session start", title="Next")
    assert len(await ben.suggestions("session log", "title")) == 2
    assert "The Barrow: the end" in (await ben.slash("session log", title="the barrow")).text


async def test_a_manager_rescues_a_session_but_gets_no_secrets_by_ending_it(party, dee, ada, ben, host):
    assert "Manage Server" in (await ada.slash("session handover", member=ada)).text
    assert "Manage Server" in (await ada.slash("session end")).text
    await host.slash("session handover", member=ada)
    assert "Only this session's DM" in (await dee.slash("session pause")).text
    await ada.slash("session handover", member=ben)
    await ben.slash("session roll", expression="d6 trap")
    await host.slash("session end")
    await host.press("End the session")
    assert [file.filename for message in host.messages() for file in message.attachments] == ["the-barrow.txt"]


async def test_a_check_needs_neither_session_nor_character(ada, load_dice):
    load_dice((6, 3), (20, 11), 4)
    assert "**3** ← d6 [3], chance 3 in 6\n✅" in (await ada.slash("check", chance=2, bonus=1)).text
    assert "no character" in (await ada.slash("check", what="stealth", difficulty=12)).text
    assert (await ada.slash("check", private=True)).private
    assert "Did you mean Stealth" in (await ada.slash("check", what="stelth")).text
    assert (await ada.suggestions("check", "what", "dex"))[:2] == ["Dexterity", "Dexterity save"]
    assert "/session start" in (await ada.slash("session roll", expression="d6")).text


async def test_a_private_check_in_a_session_goes_to_the_dm(party, dee, ada, ben, load_dice):
    load_dice((6, 4))
    await ada.slash("check", what="dex", chance=2, private=True)
    assert "d6 [" not in seen_by(ben)
    assert "**4** ← d6 [4], chance 4 in 6\n✅" in (await dee.press("DM: open")).text


async def test_a_skill_from_one_sheet_can_be_asked_of_the_party(party, server, dee, ben, load_dice):
    await ben.slash("character create", text="Borin; skills sailing +6")
    await ben.press("Replace")
    assert await dee.suggestions("session call", "what", "sai") == ["Sailing"]
    await dee.slash("session call", what="sailing", difficulty=10)
    load_dice(5, 5)
    await dee.press("DM: roll the rest")
    assert "✅ Borin: **11**" in server.board
    assert "❌ Tamsin: **5**" in server.board
