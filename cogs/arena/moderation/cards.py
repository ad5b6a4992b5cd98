"""A host's act in words, and the card of the hosts' log."""

from bot.arena.moderation.rules import Act
from bot.core.paging import Page
from cogs.core.cards import Card, Colour
from cogs.core.controls import page_label, pager
from cogs.core.text import ago, clip, mention, paragraphs, plain

TURN_LOG = "host.log"
MAX_ENTRY_LENGTH = 360


def act_text(act: Act) -> str:
    # An act on a fighter already has the fighter's name in `what`.
    whom = f" {mention(act.member_id)}" if act.member_id and not act.fighter_id else ""
    text = f"{mention(act.host_id)} {plain(act.what)}{whom}." if act.host_id else f"⚠️ {plain(act.what)}"
    return text + (f"\n> {plain(act.why)}" if act.why else "")


def log_card(page: Page[Act], member_id: int) -> Card:
    entries = [f"{clip(act_text(act), MAX_ENTRY_LENGTH)}\n-# {ago(act.at)}" for act in page.items]
    text = paragraphs(*entries) or "Nothing is logged."
    return Card(text, "The hosts' log", Colour.INFO, page_label(page), [pager(page, TURN_LOG, member_id)])
