"""Typed text that travels with a button: in its id if there is room, and otherwise by way of the store."""

from collections.abc import Sequence

from bot.servers.payloads.service import ButtonPayloads
from cogs.core.client import Interaction

MAX_ID_LENGTH = 100
_STORED = "#"  # Neither a roll nor a macro's name can start so.


def width(text: str) -> int:
    """The length at its worst, with an emoji counted as two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


async def pack(payloads: ButtonPayloads, interaction: Interaction, text: str, *, after: str) -> str:
    """The last argument for an id that starts with the address `after`."""
    if width(f"{after}:{text}") <= MAX_ID_LENGTH:
        return text
    return _STORED + await payloads.save(interaction.user.id, text)


async def unpack(payloads: ButtonPayloads, interaction: Interaction, pieces: Sequence[str]) -> str:
    """The text arrives in pieces, since an id is split at every colon."""
    packed = ":".join(pieces)
    if packed.startswith(_STORED):
        return await payloads.load(packed.removeprefix(_STORED))
    return packed
