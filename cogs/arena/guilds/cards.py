"""A guild's cards."""

from discord import ButtonStyle

from bot.arena.guilds.rules import Guild
from bot.arena.guilds.service import Roster
from bot.arena.ledger.rules import LedgerLine
from bot.arena.rules.ruleset import Ruleset
from bot.core.paging import Page
from cogs.arena.fighters.cards import ledger_card
from cogs.arena.text import standing_text
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button
from cogs.core.text import bold, mention, paragraphs, plain

JOIN, TURN_LEDGER = "guild.join", "guild.ledger"


def guild_card(rules: Ruleset, roster: Roster) -> Card:
    guild = roster.guild
    fighters = [
        f"{bold(one.name)} · {standing_text(rules, one.build.class_key, one.rank_points)}" for one in roster.fighters
    ]
    treasury = f"**{guild.treasury} gp** in the treasury · {guild.wins} won, {guild.losses} lost"
    if guild.spare_gold < rules.economy.entry_fee:
        treasury += (
            "\n-# That is short of a fee, so its fighters pay their own and owe no tithe. `/guild give` fills it."
        )
    text = paragraphs(f"Led by {mention(guild.leader_id)}. {_terms_text(guild)}", treasury, "\n".join(fighters))
    ledger_button = button("Ledger", address(TURN_LEDGER, guild.id, 0))
    return Card(text, f"🛡️ {plain(guild.name)}", Colour.INFO, rows=[[ledger_button]])


def invitation(guild: Guild, member_id: int) -> Card:
    join = button(f"Join {guild.name}", address(JOIN, guild.id), ButtonStyle.success)
    text = f"You are invited to join {bold(guild.name)}. {_terms_text(guild)}"
    return Card(text, "An invitation", Colour.CALL, rows=[[join]], pings=[member_id])


def ledger(guild: Guild, page: Page[LedgerLine]) -> Card:
    return ledger_card(guild.name, f"**{guild.treasury} gp**", page, TURN_LEDGER, guild.id)


def _terms_text(guild: Guild) -> str:
    return f"It pays its fighters' entry fees, and takes {guild.tithe}% of their purses."
