"""Cards that several members change at once."""

from contextlib import AbstractAsyncContextManager

from bot.hosting.turnstile import Turnstile
from cogs.core.client import Interaction


def in_turn(turnstile: Turnstile, interaction: Interaction, key: int) -> AbstractAsyncContextManager[None]:
    """Change and redraw inside this, so that no older edit lands last. A click that must wait is acknowledged."""

    async def acknowledge() -> None:
        await interaction.response.defer()

    return turnstile.enter(key, acknowledge)
