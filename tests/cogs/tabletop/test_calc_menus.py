"""The calculators that are worked by menus: /calc sneak and /calc construct."""

import pytest

from bot.tabletop.calculators.construct import MAX_ABILITIES, Asset, Build, abilities
from bot.tabletop.calculators.sneak import Attack, Damage, Fact, Situation, roll_hits
from cogs.core.cards import TEXT_LIMIT
from cogs.tabletop.calculators import construct_cards, sneak_cards
from tests.cogs.server import text_of


@pytest.fixture
def always_four(randomness):
    randomness.die = lambda sides: 4


async def test_a_sneak_attack_is_settled_by_menus_and_rolled_after_a_restart(server, ada, always_four):
    asked = await ada.slash("calc sneak", level=10, damage="1d6+2", multiplier=2, reduction=5)
    assert asked.private
    assert "No sneak attack" in asked.text
    assert "Sneak attack: +5d6" in (await ada.choose("Ally opposite")).text
    assert "Choose the target's level" in (await ada.choose("Improved uncanny")).text
    assert "10 + 4 = 14 levels, and you have 10" in (await ada.choose("Target's uncanny dodge levels: 10")).text
    assert "Sneak attack: +7d6" in (await ada.choose("Sneak attack levels: 14")).text
    await server.restart()
    assert "**35 damage** = base (6, 6) + sneak (4, 4, 4, 4, 4, 4, 4) − DR 5" in (await ada.press("Roll")).text
    assert "Only a melee attack can flank" in (await ada.choose("Ranged, within")).text


async def test_only_its_owner_changes_a_shared_card_or_rolls_in_public(server, ada, ben, always_four):
    await ada.slash("calc sneak", hits=2, share=True)
    await ada.choose("Flat-footed")
    card = server.board
    assert (await ben.press("Roll")).private
    assert [text_of(message) for message in server.public()] == [card]
    await ada.press("Roll")
    assert text_of(server.public()[0]) == card
    assert "**8 damage** in 2 hits" in server.board

    await ada.slash("calc construct", share=True)
    card = server.board
    assert "5 HD" in (await ben.choose("Hit Dice: 5")).text
    assert server.board == card


async def test_a_construct_is_built_and_mended_by_menus(ada):
    assert "2B" in (await ada.slash("calc construct", level=13, power=6, hit_dice=10, slots="2b")).text
    broken = (await ada.choose("Rend")).text
    assert "Rend needs Claws" in broken
    assert "needs Ecto Manipulation" in broken
    await ada.choose("Remove Rend")
    assert "Power resistance 15" in (await ada.choose("Power Resistance")).text
    await ada.press("Feats")
    assert "Metapsionic cap 19" in (await ada.choose("Infused Construction ×3")).text
    assert "needs Ecto" not in (await ada.choose("Gloves")).text
    await ada.press("Items")
    await ada.press("Base")
    await ada.choose("Astral construct IX")
    await ada.choose("Manifester level 17")
    shown = (await ada.choose("Menu C slots: 1")).text
    assert all(words in shown for words in ("construct IX", "17 rounds", "2B and 1C", "Power resistance 15"))
    assert "40,000 gp" in (await ada.press("Items")).text


def assert_fits(card):
    ids = [control.custom_id for row in card.rows for control in row]
    assert len(set(ids)) == len(ids)
    assert max(map(len, ids)) <= 100
    assert len(card.title + card.text + card.footer) + 10 <= TEXT_LIMIT


def test_the_largest_sneak_attack_fits():
    facts = ~(Fact.IMMUNE | Fact.CONCEALED)
    situation = Situation(Attack.RAY, facts, 40, 40, 40, 5, 10, 6, 100, Damage(40, 100, -999))
    assert sneak_cards.unpack(sneak_cards.pack(situation)) == situation
    assert_fits(sneak_cards.calculator(situation, roll_hits(situation, lambda sides: sides)))


@pytest.mark.parametrize("tab", construct_cards.Tab)
def test_the_wordiest_construct_fits(tab):
    wordiest = sorted(abilities().values(), key=lambda ability: -len(ability.effect + 2 * ability.name))
    picks = "".join(2 * ability.code for ability in wordiest[:MAX_ABILITIES])
    build = Build(40, 9, 60, (9, 9, 9), ~Asset.AUGMENT, 20, picks)
    assert construct_cards.unpack(construct_cards.pack(build)) == build
    assert_fits(construct_cards.builder(build, tab))
