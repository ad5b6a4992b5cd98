"""Keeps one live tracker in the channel.

A press changes it in place. It moves to the bottom for a command, to ping a player, or to leave a turn's story behind.
"""

import dataclasses
import logging
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress

import discord

from bot.hosting.evening.combats import Tracker
from bot.hosting.matches import Stale
from cogs.combat.tracker import keepsake, tracker_card
from cogs.core.boards import public_message
from cogs.core.cards import Card, replace, reply
from cogs.core.client import Interaction, actor_of
from cogs.core.failures import UNDELIVERED

log = logging.getLogger(__name__)


def in_turn(interaction: Interaction, *, discreet: bool = False) -> AbstractAsyncContextManager[None]:
    """Waits until the channel's earlier changes have been shown."""

    async def stall() -> None:
        with suppress(*UNDELIVERED):
            await interaction.response.defer(ephemeral=discreet)

    return interaction.client.hosting.combats.turnstile.enter(actor_of(interaction).channel_id, stall)


async def track(interaction: Interaction, change: Callable[[], Awaitable[Tracker]], *, discreet: bool = False) -> None:
    """Make the change and show it, in turn with the channel's other changes.

    Discord shows anyone the options of a command that is answered in public, so a `discreet` one is not.
    """
    combats, actor = interaction.client.hosting.combats, actor_of(interaction)
    async with in_turn(interaction, discreet=discreet):
        try:
            tracker = await change()
        except Stale:
            # After a crash, the live tracker itself may be behind.
            tracker, clicked = await combats.look(actor), public_message(interaction)
            if clicked and clicked.id == tracker.message_id:
                await replace(interaction, tracker_card(tracker))
            raise
        message_id = await (_show_discreetly if discreet else _show)(interaction, tracker)
        if message_id and message_id != tracker.message_id:
            await combats.mark_shown(actor.server_id, tracker, message_id)


async def retire(interaction: Interaction, message_id: int | None, card: Card | None) -> None:
    """Leave an old tracker as the card or, with none, take it away."""
    if message_id and interaction.channel_id:
        message = interaction.client.get_partial_messageable(interaction.channel_id).get_partial_message(message_id)
        try:
            await (message.edit(**card.for_edit()) if card else message.delete())
        except discord.NotFound:
            pass
        except UNDELIVERED as error:
            log.warning("Could not retire a tracker: %s", error)


def _reposted(tracker: Tracker) -> Card:
    """A new message pings whoever it names, and once a turn is enough."""
    card = tracker_card(tracker)
    return card if tracker.calls_someone else dataclasses.replace(card, pings=())


async def _show_discreetly(interaction: Interaction, tracker: Tracker) -> int | None:
    assert interaction.channel_id
    await reply(interaction, Card("Done. Your numbers stay with you."), private=True)
    try:
        message = await interaction.client.get_partial_messageable(interaction.channel_id).send(
            **_reposted(tracker).for_send()
        )
    except UNDELIVERED:
        await reply(
            interaction, Card("I could not post here. `/combat show` brings the tracker up to date."), private=True
        )
        return None
    await retire(interaction, tracker.message_id, None)
    return message.id


async def _show(interaction: Interaction, tracker: Tracker) -> int | None:
    """Returns the id of the live tracker."""
    card, clicked = _reposted(tracker), public_message(interaction)
    if clicked and clicked.id < (tracker.message_id or 0):
        # The tracker moved while this press was on its way, so that message is gone or holds a story.
        clicked = None
    story = keepsake(tracker.view) if tracker.ends_a_story else None
    if clicked and not (story or tracker.calls_someone):
        await replace(interaction, tracker_card(tracker))
        message_id: int | None = clicked.id
    elif clicked:
        await replace(interaction, story or Card("…"))
        if story is None:
            await interaction.delete_original_response()
        message_id = await reply(interaction, card)
    else:
        if interaction.message and interaction.message.flags.ephemeral:
            await replace(interaction, Card("Done."))
        if story and not tracker.message_id:
            await reply(interaction, story)
        message_id = await reply(interaction, card)
    if not (clicked and clicked.id == tracker.message_id):
        await retire(interaction, tracker.message_id, None if clicked else story)
    return message_id
