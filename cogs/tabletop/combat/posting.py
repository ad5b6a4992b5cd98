"""Keeps one live tracker in the channel.

A press changes it in place. It moves to the bottom for a command, to ping a player, or to leave a turn's story behind.
"""

import dataclasses
import logging
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress

import discord

from bot.tabletop.combat.service import Combats, Tracker
from cogs.core.boards import public_message, retire_clicked
from cogs.core.cards import Card, defer, replace, reply
from cogs.core.channels import may_post_here
from cogs.core.client import Interaction
from cogs.core.failures import UNDELIVERED, cause, is_edit_limit
from cogs.core.stale import redraw_if_stale
from cogs.core.text import mention
from cogs.tabletop.actor import actor_of
from cogs.tabletop.combat.tracker import final_card, tracker_card

log = logging.getLogger(__name__)


def in_turn(combats: Combats, interaction: Interaction) -> AbstractAsyncContextManager[None]:
    """Waits until the channel's earlier changes have been shown.

    It defers in private, since Discord shows anyone the options of a public command, even of one that is then refused.
    """

    async def stall() -> None:
        with suppress(*UNDELIVERED):
            await defer(interaction)

    return combats.locks.enter(actor_of(interaction).channel_id, stall)


async def track(
    combats: Combats, interaction: Interaction, change: Callable[[], Awaitable[Tracker]], *, discreet: bool = False
) -> None:
    """Make the change and show it, in turn with the channel's other changes.

    Discord shows anyone the options of a command that is answered in public, so a `discreet` one is not.
    """
    actor = actor_of(interaction)

    async def redraw(notice: str) -> None:
        # After a crash, the live tracker itself may be behind.
        tracker, clicked = await combats.look(actor), public_message(interaction)
        if clicked and clicked.id == tracker.message_id:
            await _redraw(interaction, clicked, tracker)
        elif clicked:
            await _retire_unreached(interaction)
        await reply(interaction, Card(notice), private=True)

    async with in_turn(combats, interaction), redraw_if_stale(redraw):
        tracker = await change()
        message_id = await (_show_discreetly if discreet else _show)(interaction, tracker)
        if message_id and message_id != tracker.message_id:
            await combats.mark_shown(actor.server_id, tracker, message_id)


async def retire(interaction: Interaction, message_id: int | None, card: Card | None) -> None:
    """Leave an old tracker as the card or, with none, take it away."""
    if not (message_id and interaction.channel_id):
        return
    boards = interaction.client.boards
    try:
        await boards.rewrite(interaction.channel_id, message_id, card)
    except discord.NotFound:
        pass
    except UNDELIVERED as error:
        if card and is_edit_limit(error, message_id):
            await retire(interaction, message_id, None)  # Its story is in the session's log.
        else:
            log.warning("Could not retire a tracker: %s", cause(error))
    boards.forget(message_id)


async def _retire_unreached(click: Interaction) -> None:
    """Where the bot has no access, a tracker that outlived its token keeps its buttons until one is pressed."""
    if not may_post_here(click):
        with suppress(*UNDELIVERED):
            await retire_clicked(click)


async def _redraw(click: Interaction, clicked: discord.Message, tracker: Tracker) -> None:
    """In place. An edit notifies nobody, so it calls only the players whom the message called already."""
    card, parts = tracker_card(tracker), [part for part in clicked.components if isinstance(part, discord.TextDisplay)]
    pings = [player for player in card.pings if any(mention(player) in part.content for part in parts)]
    await replace(click, dataclasses.replace(card, pings=pings))
    click.client.boards.adopt(click, clicked.id)


def _reposted(tracker: Tracker) -> Card:
    """A new message pings whoever it names, and once a turn is enough."""
    card = tracker_card(tracker)
    return card if tracker.calls_someone else dataclasses.replace(card, pings=())


async def _show_discreetly(interaction: Interaction, tracker: Tracker) -> int | None:
    assert interaction.channel_id
    await reply(interaction, Card("Done. Your numbers stay with you."), private=True)
    card, message_id = _reposted(tracker), None
    if may_post_here(interaction):
        with suppress(*UNDELIVERED):
            channel = interaction.client.get_partial_messageable(interaction.channel_id)
            message_id = (await channel.send(**card.for_send())).id
    # A follow-up shows no options either, since the command's own answer was private.
    message_id = message_id or await interaction.client.boards.post(interaction, card)
    await retire(interaction, tracker.message_id, None)
    return message_id


async def _show(interaction: Interaction, tracker: Tracker) -> int | None:
    """Returns the id of the live tracker."""
    boards, card, clicked = interaction.client.boards, _reposted(tracker), public_message(interaction)
    if clicked and clicked.id < (tracker.message_id or 0):
        # The tracker moved while this press was on its way, so that message is gone or holds a story.
        clicked = None
        await _retire_unreached(interaction)
    story = final_card(tracker.view) if tracker.ends_a_story else None
    if clicked and not (story or tracker.calls_someone):
        await _redraw(interaction, clicked, tracker)
        message_id: int | None = clicked.id
    elif clicked:
        await replace(interaction, story or Card("…"))
        if story is None:
            await interaction.delete_original_response()
        boards.forget(clicked.id)
        message_id = await boards.post(interaction, card)
    else:
        if interaction.message and interaction.message.flags.ephemeral:
            await replace(interaction, Card("Done."))
        if story and not tracker.message_id:
            await reply(interaction, story)
        message_id = await boards.post(interaction, card)
    if not (clicked and clicked.id == tracker.message_id):
        await retire(interaction, tracker.message_id, None if clicked else story)
    return message_id
