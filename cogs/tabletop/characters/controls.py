"""What the ids of a character's controls carry, in any game system."""

import discord

from bot.tabletop.characters.editor import seen
from bot.tabletop.characters.rules import Owner
from bot.tabletop.rules.sheet import Character
from bot.tabletop.systems.protocol import Scale, SpellRequest
from cogs.core.client import Interaction, server_of
from cogs.core.controls import address

CAST = "cast.wish"
CAST_PICKED = "cast.pick"
CAST_AT_A_RISK = "cast.risk"
_UNSET = "-"


def owner_of(interaction: Interaction, member: discord.abc.Snowflake | None = None) -> Owner:
    return Owner(server_of(interaction), (member or interaction.user).id)


def versioned_address(character: Character, route: str, *arguments: object) -> str:
    """Its handler gets the character's id and version, and then the arguments."""
    return address(route, *seen(character), *arguments)


def encode_request(request: SpellRequest) -> str:
    """The level and the step on each scale, one digit each."""
    digits = (request.level, *map(request.widened.get, Scale))
    return "".join(_UNSET if digit is None else str(digit) for digit in digits)


def decode_request(digits: str, spell: str, *, accepts_risk: bool = False) -> SpellRequest:
    level, *steps = (None if digit == _UNSET else int(digit) for digit in digits)
    widened = {scale: step for scale, step in zip(Scale, steps, strict=True) if step is not None}
    return SpellRequest(spell, level, widened, accepts_risk)
