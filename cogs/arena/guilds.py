"""/guild, its buttons and its cards. Changes get a public reply, so that the guild's members see them."""

import discord
from discord import ButtonStyle, app_commands

from bot.arena.guilds.rules import DEFAULT_TITHE, Guild
from bot.arena.guilds.service import Guilds, Roster
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rulesets.service import Rulesets
from bot.core import names
from bot.core.errors import Refusal
from bot.servers.service import Area
from cogs.arena.fighters.cards import ledger_card
from cogs.arena.standings import StandingsCog
from cogs.arena.wording import rank_text
from cogs.core.cards import Card, Colour, replace, reply, reply_privately
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import Suggestions, address, button, confirmation, suggestions, unless_refused
from cogs.core.text import bold, mention, paragraphs, plain

Percent = app_commands.Range[int, 0, 100]
Gold = app_commands.Range[int, 1, 999_999_999]
DISBAND = "guild.disband"
JOIN, TURN_LEDGER = "guild.join", "guild.ledger"


class GuildCog(Feature):
    guilds: Guilds
    rulesets: Rulesets
    standings_cog: StandingsCog

    area = Area.ARENA
    group = app_commands.Group(name="guild", description="Fighters who share a treasury")

    async def suggest_guilds(self, interaction: Interaction, typed: str) -> Suggestions:
        known = await self.guilds.names(server_of(interaction))
        return suggestions(names.matching(typed, known.values()))

    @unless_refused
    async def suggest_guild_fighters(self, interaction: Interaction, typed: str) -> Suggestions:
        roster = await self.guilds.own(server_of(interaction), interaction.user.id)
        return suggestions(names.matching(typed, (fighter.name for fighter in roster.fighters)))

    @group.command(description="Found a guild, with your active fighter in it")
    @app_commands.describe(name="What it is called", tithe=f"Its percentage of each purse; {DEFAULT_TITHE} by default")
    async def found(self, interaction: Interaction, name: str, tithe: Percent = DEFAULT_TITHE) -> None:
        roster = await self.guilds.found(server_of(interaction), interaction.user.id, name, tithe)
        await self._show(interaction, roster, share=True)

    @group.command(description="A guild's fighters, treasury and ledger")
    @app_commands.describe(name="Your own by default", share="Show the channel")
    @app_commands.autocomplete(name=suggest_guilds)
    async def show(self, interaction: Interaction, name: str | None = None, share: bool = False) -> None:
        guilds, server_id = self.guilds, server_of(interaction)
        if name:
            roster = await guilds.roster(server_id, await guilds.id_of(server_id, name))
        else:
            roster = await guilds.own(server_id, interaction.user.id)
        await self._show(interaction, roster, share=share)

    @group.command(description="This server's guilds, by wins")
    async def standings(self, interaction: Interaction) -> None:
        await reply(interaction, await self.standings_cog.card(server_of(interaction), "guilds"))

    @group.command(description="Invite a member to your guild (its leader)")
    @app_commands.describe(member="Whom")
    async def invite(self, interaction: Interaction, member: discord.User) -> None:
        await self.guilds.led_by(server_of(interaction), interaction.user.id)
        if member.bot:
            raise Refusal("Bots have no fighters. Name a member.")
        guild = await self.guilds.invite(server_of(interaction), interaction.user.id, member.id)
        await reply(interaction, _invitation_card(guild, member.id))

    @group.command(description="Join a guild that has invited you, with your active fighter")
    @app_commands.describe(name="The guild")
    @app_commands.autocomplete(name=suggest_guilds)
    async def join(self, interaction: Interaction, name: str) -> None:
        await self.accept(interaction, await self.guilds.id_of(server_of(interaction), name))

    @group.command(description="Take your active fighter out of its guild")
    async def leave(self, interaction: Interaction) -> None:
        fighter, guild = await self.guilds.leave(server_of(interaction), interaction.user.id)
        await reply(interaction, Card(f"🛡️ {bold(fighter.name)} leaves {bold(guild.name)}."))

    @group.command(description="Put a fighter out of your guild (its leader)")
    @app_commands.describe(fighter="Whom")
    @app_commands.autocomplete(fighter=suggest_guild_fighters)
    async def remove(self, interaction: Interaction, fighter: str) -> None:
        removed, guild = await self.guilds.remove(server_of(interaction), interaction.user.id, fighter)
        await reply(interaction, Card(f"🛡️ {bold(removed.name)} is no longer in {bold(guild.name)}."))

    @group.command(
        description="Name a new leader (the leader, or anyone in the guild if the leader has left the server)"
    )
    @app_commands.describe(member="Someone with a fighter in the guild")
    async def handover(self, interaction: Interaction, member: discord.User) -> None:
        server_id, asker = server_of(interaction), interaction.user.id
        leader = (await self.guilds.own(server_id, asker)).guild.leader_id
        departed = leader if leader != asker and await _has_left(interaction, leader) else None
        guild = await self.guilds.hand_over(server_id, asker, member.id, departed=departed)
        await reply(interaction, Card(f"🛡️ {mention(member.id)} now leads {bold(guild.name)}."))

    @group.command(description="Set your guild's share of each purse (its leader)")
    @app_commands.describe(percent="Fights that are already accepted keep the old tithe")
    async def tithe(self, interaction: Interaction, percent: Percent) -> None:
        guild = await self.guilds.set_tithe(server_of(interaction), interaction.user.id, percent)
        await reply(interaction, Card(f"🛡️ {bold(guild.name)} now takes **{guild.tithe}%** of each purse."))

    @group.command(description="Give your active fighter's gold to its guild")
    @app_commands.describe(gold="How much")
    async def give(self, interaction: Interaction, gold: Gold) -> None:
        fighter, guild = await self.guilds.give(server_of(interaction), interaction.user.id, gold)
        text = f"🛡️ {bold(fighter.name)} gives **{gold} gp** to {bold(guild.name)}, which now has {guild.treasury}."
        await reply(interaction, Card(text))

    @group.command(description="Pay one of your guild's fighters from its treasury (its leader)")
    @app_commands.describe(fighter="Whom", gold="How much")
    @app_commands.autocomplete(fighter=suggest_guild_fighters)
    async def pay(self, interaction: Interaction, fighter: str, gold: Gold) -> None:
        paid, guild = await self.guilds.pay(server_of(interaction), interaction.user.id, fighter, gold)
        text = f"🛡️ {bold(guild.name)} pays {bold(paid.name)} **{gold} gp**, and has {guild.treasury} left."
        await reply(interaction, Card(text))

    @group.command(description="End your guild, and share its treasury among its fighters (its leader)")
    async def disband(self, interaction: Interaction) -> None:
        guild = await self.guilds.led_by(server_of(interaction), interaction.user.id)
        question = f"Disband {bold(guild.name)} for good? Its {guild.treasury} gp is shared equally among its fighters."
        await reply(interaction, confirmation(question, "Yes, disband", address(DISBAND, guild.id)), private=True)

    @route(DISBAND)
    async def confirm_disband(self, interaction: Interaction, guild_id: int) -> None:
        guild, share = await self.guilds.disband(server_of(interaction), interaction.user.id, guild_id)
        await replace(interaction, Card("Disbanded."))
        await reply(interaction, Card(f"🛡️ {bold(guild.name)} is disbanded. Each of its fighters gets **{share} gp**."))

    @route(JOIN)
    async def accept(self, interaction: Interaction, guild_id: int) -> None:
        fighter, guild = await self.guilds.join(server_of(interaction), interaction.user.id, guild_id)
        text = f"🛡️ {bold(fighter.name)} joins {bold(guild.name)}, whose tithe is {guild.tithe}%."
        await reply(interaction, Card(text))

    @route(TURN_LEDGER)
    async def turn_ledger(self, interaction: Interaction, guild_id: int, number: int) -> None:
        guild, _ = await self.guilds.roster(server_of(interaction), guild_id)
        page = await self.guilds.ledger_page(guild, number)
        await reply_privately(interaction, ledger_card(guild, page, TURN_LEDGER))

    async def _show(self, interaction: Interaction, roster: Roster, *, share: bool) -> None:
        rules = await self.rulesets.of(server_of(interaction))
        await reply(interaction, _guild_card(rules, roster), private=not share)


async def _has_left(interaction: Interaction, member_id: int) -> bool:
    assert interaction.guild
    try:
        await interaction.guild.fetch_member(member_id)
    except discord.NotFound:
        return True
    return False


def _guild_card(rules: Ruleset, roster: Roster) -> Card:
    guild = roster.guild
    fighters = [
        f"{bold(one.name)} · {rank_text(rules, one.build.class_key, one.rank_points)}" for one in roster.fighters
    ]
    treasury = f"**{guild.treasury} gp** in the treasury · {guild.wins} won, {guild.losses} lost"
    if guild.spare_gold < rules.economy.entry_fee:
        treasury += (
            "\n-# That is short of a fee, so its fighters pay their own and owe no tithe. `/guild give` fills it."
        )
    text = paragraphs(f"Led by {mention(guild.leader_id)}. {_terms_text(guild)}", treasury, "\n".join(fighters))
    ledger_button = button("Ledger", address(TURN_LEDGER, guild.id, 0))
    return Card(text, f"🛡️ {plain(guild.name)}", Colour.INFO, rows=[[ledger_button]])


def _invitation_card(guild: Guild, member_id: int) -> Card:
    join = button(f"Join {guild.name}", address(JOIN, guild.id), ButtonStyle.success)
    text = f"You are invited to join {bold(guild.name)}. {_terms_text(guild)}"
    return Card(text, "An invitation", Colour.CALL, rows=[[join]], pings=[member_id])


def _terms_text(guild: Guild) -> str:
    return f"It pays its fighters' entry fees, and takes {guild.tithe}% of their purses."
