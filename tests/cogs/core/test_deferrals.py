"""However an interaction was deferred, each answer is as private as its handler asked."""

from itertools import product

from bot.core.errors import Refusal
from cogs.core.cards import Card, reply, reply_privately
from cogs.core.client import Route
from cogs.core.controls import button
from tests.cogs.server import text_of

DEFERRALS = [{"thinking": False}, {"thinking": True, "ephemeral": False}, {"thinking": True, "ephemeral": True}]


async def refuse(_interaction, card):
    raise Refusal(card.text)


async def reply_in_private(interaction, card):
    await reply(interaction, card, private=True)


async def test_no_deferral_changes_who_sees_an_answer(server, ada, ben):
    async def offer(interaction):
        await reply(interaction, Card("Mine", rows=[[button("Private", "probe")]]), private=True)

    bot = server.env.bot
    bot.routes["offer"] = Route(offer, None)
    rows = [[button("Public", "probe"), button("Offer", "offer")]]
    await bot.get_channel(server.channel.id).send(**Card("Ours", rows=rows).for_send())
    cases = product(DEFERRALS, (reply, reply_in_private, reply_privately, refuse), ("Public", "Private"))
    for number, (deferral, answer, label) in enumerate(cases):
        text = f"Answer {number}"

        async def probe(interaction, deferral=deferral, answer=answer, text=text):
            await interaction.response.defer(**deferral)
            await answer(interaction, Card(text))

        bot.routes["probe"] = Route(probe, None)
        await ada.press("Offer")
        await ada.press(label)
        own, others = ([text_of(message) for message in member.messages()] for member in (ada, ben))
        assert (own.count(text), others.count(text)) == (1, answer is reply), (deferral, answer, label)
        assert not {"", "…"} & set(own), "a placeholder was left behind"
