"""Cards that several members change at once."""

from contextlib import AbstractAsyncContextManager
from functools import partial

from bot.core.locks import KeyedLock
from cogs.core.cards import Card, defer
from cogs.core.client import Interaction
from cogs.core.failures import UNDELIVERED


def in_turn(locks: KeyedLock, interaction: Interaction, key: int) -> AbstractAsyncContextManager[None]:
    """Change and redraw inside this, so that no older edit lands last. A click that must wait is acknowledged."""
    return locks.enter(key, partial(defer, interaction))


async def keep_token(click: Interaction) -> None:
    """For a click on a card that leads to a private one, whose own token cannot edit the public card."""
    await defer(click)
    click.client.boards.adopt(click, click.message.id if click.message else None)


async def redraw(interaction: Interaction, message_id: int, card: Card) -> bool:
    """A card of this channel that the interaction is not on. Returns whether that could be done."""
    assert interaction.channel_id
    try:
        await interaction.client.boards.rewrite(interaction.channel_id, message_id, card)
    except UNDELIVERED:
        return False
    return True
