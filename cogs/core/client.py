"""The client as cogs see it, and the path from an interaction to its handler."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.hosting.evening.seats import Actor
from bot.hosting.services import Hosting
from bot.hosting.settings import Area
from bot.refusal import Refusal
from cogs.core.boards import Boards
from cogs.core.cards import Card, replace
from cogs.core.controls import DISMISS
from cogs.core.errors import ErrorReplies
from cogs.core.gate import Gate, require_area

Interaction = discord.Interaction["Client"]


class Route(NamedTuple):
    handler: Callable[..., Awaitable[None]]
    area: Area | None


class Client(commands.AutoShardedBot):
    """Routes every button, menu and form by its id.

    discord.py's views forget their callbacks at a restart, its modals too, and a failing `DynamicItem` reaches no
    error hook. One table of routes has none of these gaps.
    """

    hosting: Hosting

    def __init__(self, *, rate_limit: int, **options: Any) -> None:
        super().__init__(commands.when_mentioned, help_command=None, tree_cls=_Tree, **options)
        self.gate = Gate(rate_limit)
        self.errors = ErrorReplies()
        self.boards = Boards(self)
        self.routes = {DISMISS: Route(_dismiss, None)}

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        name, *arguments = cast(dict[str, str], interaction.data)["custom_id"].split(":")
        try:
            self.gate.admit(interaction)
            if name not in self.routes:
                raise Refusal("I do not know that button. /help lists what I can do.")
            handler, area = self.routes[name]
            await require_area(self.hosting.settings, interaction.guild_id, area)
            await handler(interaction, *arguments)
        except Exception as error:
            await self.errors.answer(interaction, error)


class _Tree(app_commands.CommandTree[Client]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        area = interaction.command.extras.get("area") if interaction.command else None
        try:
            self.client.gate.admit(interaction)
            await require_area(self.client.hosting.settings, interaction.guild_id, area)
        except Exception as error:
            await self.client.errors.answer(interaction, error)
            return False
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await self.client.errors.answer(interaction, error)


async def _dismiss(interaction: Interaction) -> None:
    await replace(interaction, Card("Nothing was changed."))


def actor_of(interaction: Interaction) -> Actor:
    assert interaction.channel_id
    return Actor(server_of(interaction), interaction.channel_id, interaction.user.id)


def server_of(interaction: Interaction) -> int:
    if interaction.guild_id is None:
        raise Refusal("That only works in a server.")
    return interaction.guild_id
