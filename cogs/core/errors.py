"""Turns any error of a handler into a private reply, and a stale click into a redraw."""

import logging
import math
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import aiohttp
import discord
from discord import app_commands

from bot.core.errors import Refusal, Unavailable
from bot.core.stale import Stale
from cogs.core.cards import Card, reply
from cogs.core.failures import ALREADY_ACKNOWLEDGED, UNDELIVERED, cause, is_transient
from cogs.core.gate import describe_interaction
from cogs.core.text import plain

R = TypeVar("R", bound=Exception)

log = logging.getLogger(__name__)

HTTP_ERRORS = (discord.HTTPException, aiohttp.ClientError)
EXPIRED_TOKEN_CODES = (10015, 10062, 50027)


class ErrorReplies:
    def __init__(self) -> None:
        self._cards: dict[type[Exception], Callable[[Any], Card]] = {}

    def register(self, error_type: type[R], card_for: Callable[[R], Card]) -> None:
        """Answer this error and its subclasses with a card of their own, such as one with a helpful button."""
        self._cards[error_type] = card_for

    async def answer(self, interaction: discord.Interaction[Any], error: Exception) -> None:
        if isinstance(error, app_commands.CommandInvokeError):
            error = error.original
        if isinstance(error, discord.HTTPException) and error.code == ALREADY_ACKNOWLEDGED:
            log.info("Discord already had the answer to %s.", describe_interaction(interaction))
            return
        has_expired = isinstance(error, discord.HTTPException) and error.code in EXPIRED_TOKEN_CODES
        if has_expired or (isinstance(error, HTTP_ERRORS) and is_transient(error)):
            # An apology would fail too, and "try again" would be wrong if the command has taken effect.
            log.warning("Could not answer %s: %s", describe_interaction(interaction), cause(error))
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
            if card_for := self._cards.get(error_type):
                return card_for(error)
        if isinstance(error, Refusal):
            return Card(plain(str(error)))
        if isinstance(error, discord.RateLimited):  # Interaction replies have their own limit, so this one arrives.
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
        log.error("Unexpected failure, reference %s: %s", reference, describe_interaction(interaction), exc_info=error)
        return Card(f"Sorry, something broke on my side. If it happens again, give the bot's operator `{reference}`.")


@asynccontextmanager
async def redraw_if_stale(redraw: Callable[[str], Awaitable[None]]) -> AsyncIterator[None]:
    """If the block raises `Stale`, `redraw` gets its notice as markup, and answers with how things stand now."""
    try:
        yield
    except Stale as stale:
        await redraw(plain(str(stale)))
