"""How a ledger looks, for a fighter or a guild."""

from bot.arena.ledger.rules import LedgerLine
from bot.core.paging import Page
from cogs.core.cards import Card, Colour, Control
from cogs.core.pages import page_label
from cogs.core.text import paragraphs, plain, signed

REASONS = {
    "start": "Starting gold",
    "fee": "Entry fee",
    "refund": "Fee returned",
    "purse": "Purse",
    "roleplay": "Roleplay purse",
    "inherited_debt": "A retired fighter's debt",
    "buy": "Bought",
    "sell": "Sold",
    "restock": "Restocked",
    "stake": "Bet",
    "stake_returned": "Bet returned",
    "winnings": "Bet paid out",
    "tithe": "Tithe",
    "gift": "Gift to the guild",
    "guild_pay": "Paid by the guild",
    "guild_share": "Share of a disbanded guild",
    "tournament_fee": "Tournament fee",
    "tournament_refund": "Tournament fee returned",
    "prize": "Tournament prize",
    "correction": "A host's correction",
}


def ledger_card(owner: str, balance: str, page: Page[LedgerLine], pager: list[Control]) -> Card:
    lines = [f"**{signed(line.change)}** {_what_for(line)} · <t:{line.at}:d>" for line in page.items]
    text = paragraphs(f"Now {balance}", "\n".join(lines) or "No gold has moved yet.")
    return Card(text, f"The ledger of {plain(owner)}", Colour.INFO, page_label(page), [pager])


def _what_for(line: LedgerLine) -> str:
    return REASONS[line.reason] + (f" {plain(line.ware)}" if line.ware else "")
