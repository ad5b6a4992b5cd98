"""One session for a DM and four players, with seeded dice and a restart in mid-combat."""

import re

import discord

from tests.cogs.server import controls_of, download, text_of
from tests.scripted_dice import seeded_die

# No total that the players may see comes near these numbers.
OGRE = "hp 7717, ac 47, saves dex +43, Club +49 3d2 - 2 bludgeoning"
SECRETS = r"\b7[67][0-9]{2}\b|efense \**47|\+4[39]\b|3d2|\b8887\b|\b9991\b|(?:against|ifficulty) \**61\b|Amber key"
FIGHTER = "level 3; STR 16 DEX 12 CON 14; HP 28; AC 16; Longsword +5 1d8+3 slashing; slots 2"


class Spy:
    """Keeps all that each player was ever shown, since trackers are edited and deleted."""

    def __init__(self, server, players):
        self.server, self.players, self.seen = server, players, set()

    async def look(self):
        for player in self.players:
            for message in player.messages():
                menus = [one for one in controls_of(message) if isinstance(one, discord.SelectMenu)]
                self.seen.add(text_of(message))
                self.seen.update(f"{option.label} {option.description}" for one in menus for option in one.options)
                self.seen.update(getattr(one, "label", None) or "" for one in controls_of(message))
                self.seen.update([(await file.read()).decode(errors="ignore") for file in message.attachments])


async def build_warrior(member, name):
    await member.slash("character roll", name=name, species="human")
    await member.choose("Warrior")
    while not any("kit" in label.lower() for label in member.buttons()[:8]):
        [first, *_] = controls_of(member.messages()[0])
        if isinstance(first, discord.SelectMenu):
            picks = [option.value for option in first.options[: first.min_values]]
            await member.actor.select(member.messages()[0], picks, custom_id=first.custom_id)
        else:
            await member.press(first.label)
    await member.press(next(label for label in member.buttons() if "kit" in label.lower()))


async def try_the_dms_controls(server, player):
    before = [text_of(message) for message in server.public()]
    commands = {
        "combat add": {"monsters": "dragon", "hp": "99"},
        "combat remove": {"targets": "foes"},
        "combat initiative": {"targets": "party", "total": 30},
        "combat back": {},
        "combat undo": {},
        "combat end": {},
        "combat start": {},
        "combat attack": {"target": "Ash", "who": "Ogre"},
        "session call": {"what": "dex"},
        "session award": {"gold": 999},
        "session pause": {},
        "session handover": {"member": player},
        "session end": {},
    }
    answers = [await player.slash(command, **options) for command, options in commands.items()]
    answers += [await player.press(label) for label in ("Undo", "Back", "DM: see all", "DM: open")]
    for answer in answers:
        assert answer.private
        assert re.search("DM|You play", answer.text), answer.text
    assert [text_of(message) for message in server.public()] == before


async def test_a_whole_session_from_building_characters_to_the_recap(server, randomness):
    randomness.die = seeded_die(1)
    dee, *players = (server.join(name) for name in ("dee", "ash", "birch", "cedar", "dale"))
    party, spy = dict(zip(("Ash", "Birch", "Cedar", "Dale"), players, strict=True)), Spy(server, players)
    for name in ("Ash", "Birch"):
        await party[name].slash("character create", text=f"{name}, {FIGHTER}")
    for name in ("Cedar", "Dale"):
        await build_warrior(party[name], name)
    await dee.slash("session start", title="The Barrow")
    for player in players:
        await player.press("Join")
    await dee.slash("session options")
    await dee.choose("Parrying: contest")

    await dee.slash("session call", what="dex save", difficulty=61, hide="difficulty")
    for player in players:
        await player.press("Roll")
    await dee.slash("session roll", expression="8887 is it trapped")
    await players[0].slash("session roll", expression="1d1 palms the ring")
    await dee.submit(await dee.slash("table create", name="Loot", hidden=True), "Amber key\nAmber key, cracked")
    assert "Amber key" in (await dee.slash("table roll", name="Loot", private=True)).text
    await dee.submit(await dee.slash("combat monster save", name="Ogre"), OGRE)
    await dee.slash("combat start")
    await dee.slash("combat add", monsters="ogre")
    await dee.slash("combat add", monsters="3 rats", hp="1", defense=0)
    await dee.slash("combat heal", targets="party", amount="40", temporary=True)
    await dee.press("Begin")

    parries = 0
    for turn in range(24):
        await spy.look()
        name = re.search(r"### Round \d+ · (.+)", server.board)[1]
        actor = party.get(name, dee)
        labels = [getattr(one, "label", None) or "" for one in controls_of(server.public()[-1])]
        if name == "Cedar" and turn < 8:
            await actor.slash("combat attack", target="ogre")
        elif any(label.startswith("Attack") for label in labels):  # A rat has no attack, and a parry may cost one.
            await actor.press("Attack")
        await spy.look()
        if offered := re.search(r"Will \*\*(\w+)\*\* parry", server.board):
            if not parries:
                await server.restart(downtime=3600)
            bystander = next(player for player in players if player is not party[offered[1]])
            assert f"for {offered[1]} to answer" in (await bystander.press("Parry")).text
            await party[offered[1]].press("Parry")
            parries += 1
        if turn == 9:
            await try_the_dms_controls(server, party["Dale"])
            await party["Birch"].slash("cast", spell="Fireball", level=1)
            await party["Birch"].slash("combat damage", targets="foes", amount="2d6", type="fire", save="dex", dc=13)
            assert "in a fight" in (await party["Ash"].slash("character rest")).text
            assert re.search(SECRETS, (await dee.press("Details")).text)
            await party["Ash"].press("Details")
            await spy.look()
        await actor.press("Next")
    assert parries
    await dee.slash("combat damage", targets="Ash", amount="60")
    left = re.search(r"\*\*Ash\*\* · (\d+)/28", server.board)[1]
    await dee.slash("combat end")
    await dee.press("End the fight")
    assert "3 of 4 fell" in server.board
    assert int(left) < 28
    assert re.search(rf"\b{left}\b\W+28", (await party["Ash"].slash("character sheet")).text)

    await dee.slash("session roll", expression="9991")
    await dee.slash("session award", gold=400, hit_dice=36)
    assert re.search("level.*Cedar.*Dale|Cedar.*Dale.*level", server.board, re.DOTALL)
    assert "2" in (await party["Cedar"].slash("character level")).text
    await dee.slash("session end")
    await dee.press("End the session")
    assert "against Ogre, Rat: 3 of 4 fell" in server.board
    assert "DM" in (await party["Ash"].press("DM's copy")).text
    await spy.look()
    assert any("Ogre hits" in text and "The session ends" in text for text in spy.seen), "the players have their log"
    assert [found[0] for text in spy.seen if (found := re.search(SECRETS, text))] == []
    full = (await download((await dee.press("DM's copy")).messages[-1])).decode()
    assert {"8887", "9991", "+49", "+43", "3d2", "efense 47", "Amber key"} <= set(re.findall(SECRETS, full))
