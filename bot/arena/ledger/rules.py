"""The ledger's terms. An account's id is that of its fighter, guild, match or tournament."""

from typing import NamedTuple

ARENA = 0
"""The Arena's own account, which pays out all new gold."""


class LedgerLine(NamedTuple):
    """An entry as one account sees it."""

    at: int
    reason: str
    change: int
    ware: str | None
    """What was bought or sold."""


class Flow(NamedTuple):
    payer: int
    payee: int
    reason: str
