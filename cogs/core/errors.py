"""Every failure ends here, and the member always gets an answer."""

import logging
import math
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import aiohttp
import discord
from discord import app_commands

from bot.core.errors import Refusal, Unavailable
from cogs.core.cards import Card, reply
from cogs.core.failures import ALREADY_ACKNOWLEDGED, UNDELIVERED, cause, is_transient
from cogs.core.gate import described
from cogs.core.text import plain

R = TypeVar("R", bound=Exception)

log = logging.getLogger(__name__)

DISCORDS_OWN = (discord.HTTPException, aiohttp.ClientError)
DEAD_TOKEN = (10015, 10062, 50027)


class ErrorReplies:
    def __init__(self) -> None:
        self._offers: dict[type[Exception], Callable[[Any], Card]] = {}

    def register(self, kind: type[R], card_for: Callable[[R], Card]) -> None:
        """Answer one kind of refusal with a card that offers a way on."""
        self._offers[kind] = card_for

    async def answer(self, interaction: discord.Interaction[Any], error: Exception) -> None:
        if isinstance(error, app_commands.CommandInvokeError):
            error = error.original
        if isinstance(error, discord.HTTPException) and error.code == ALREADY_ACKNOWLEDGED:
            log.info("Discord already had the answer to %s.", described(interaction))
            return
        if isinstance(error, DISCORDS_OWN) and (is_transient(error) or getattr(error, "code", None) in DEAD_TOKEN):
            # No apology, which would go the same way. Nor "try again", since the command may have taken effect.
            log.warning("Could not answer %s: %s", described(interaction), cause(error))
            return
        try:
            if interaction.type is discord.InteractionType.autocomplete:
                await interaction.response.autocomplete([])
            else:
                await reply(interaction, self._card(interaction, error), private=True)
        except UNDELIVERED as failure:
            log.warning("Could not deliver an error reply: %s", cause(failure))

    def _card(self, interaction: discord.Interaction[Any], error: Exception) -> Card:
        for error_type in type(error).__mro__:
            if card_for := self._offers.get(error_type):
                return card_for(error)
        if isinstance(error, Refusal):
            return Card(plain(str(error)))
        if isinstance(error, discord.RateLimited):  # Never the interaction's own token, so this answer gets through.
            return Card(f"Discord is making me wait. Try again in {math.ceil(error.retry_after)} s.")
        if isinstance(error, Unavailable) and error.after_commit:
            return Card(
                "My records went out of reach part-way, so that may have been done. Look before you do it again."
            )
        if isinstance(error, Unavailable):
            return Card("I cannot reach my records just now. Nothing is lost, and no turn lapses. Try again shortly.")
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            return Card("That command has changed. Reload Discord and try again.")
        if isinstance(error, app_commands.TransformerError):
            return Card(f"I could not use “{plain(str(error.value)[:50])}”. Pick one of the offered values.")
        reference = secrets.token_hex(4)
        log.error("Unexpected failure, reference %s: %s", reference, described(interaction), exc_info=error)
        return Card(f"Sorry, something broke on my side. If it happens again, give the bot's operator `{reference}`.")
