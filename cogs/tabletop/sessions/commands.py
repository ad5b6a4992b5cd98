"""/session."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import Range

from bot import dice
from bot.core import names
from bot.core.errors import Refusal
from bot.dice.randomness import Randomness
from bot.dice.request import Mode
from bot.dice.result import PLAIN, render
from bot.servers.settings.service import Area
from bot.tabletop.characters.rules import Owner
from bot.tabletop.characters.service import Characters
from bot.tabletop.checks.rules import Check
from bot.tabletop.checks.service import Hidden
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.sessions.log import LogPart, SessionLog
from bot.tabletop.sessions.rules import Award, Goal, complete_players
from bot.tabletop.sessions.seats import CALL_CARD, NoSession
from bot.tabletop.sessions.service import Sessions, require_authority
from cogs.core.cards import TEXT_LIMIT, Card, reply
from cogs.core.client import Interaction, server_of
from cogs.core.controls import Suggestions, suggestions
from cogs.core.live_cards import LiveCards, Update
from cogs.core.text import MARKDOWN, bold
from cogs.rolls.expressions import ExpressionSuggestions, expanded
from cogs.tabletop.actor import actor_of
from cogs.tabletop.checks.commands import CHECK_OPTIONS, Chance, Difficulty, TraitSuggestions, named_trait, show_secret
from cogs.tabletop.sessions import cards, recap_cards
from cogs.tabletop.sessions.controls import send_log

Amount = Range[int, -1_000_000, 1_000_000]
_PLAYERS = "Characters' names between commas, or mentions. Default: the whole party"


class SessionCog(ExpressionSuggestions, TraitSuggestions):
    characters: Characters
    randomness: Randomness
    session_log: SessionLog
    live_cards: LiveCards
    sessions: Sessions

    area = Area.SESSIONS
    group = app_commands.Group(name="session", description="Run or join a tabletop session in this channel")

    @group.command(description="Start a session in this channel, with you as its DM")
    @app_commands.describe(title="What to call it")
    async def start(self, interaction: Interaction, title: Range[str, 1, 80] = "") -> None:
        table = await self.sessions.start(actor_of(interaction), interaction.user.display_name, title)
        await reply(interaction, cards.party(table))

    @group.command(description="Take a seat, or change your character")
    @app_commands.describe(character="One of yours. Default: your active one")
    async def join(self, interaction: Interaction, character: str | None = None) -> None:
        seated = await self.sessions.join(actor_of(interaction), interaction.user.display_name, character)
        if seated.changed:
            await reply(interaction, cards.joined(interaction.user.id, seated.character))
        else:
            await reply(interaction, cards.seat(seated, cards.NO_CARD), private=True)

    @group.command(description="Give up your seat")
    @app_commands.describe(member="For the DM: whose seat to free")
    async def leave(self, interaction: Interaction, member: discord.User | None = None) -> None:
        character = await self.sessions.leave(actor_of(interaction), (member or interaction.user).id)
        await reply(interaction, Card(f"{bold(character.name)} leaves the party."))

    @group.command(description="Show the party at a glance, with the Join button")
    async def show(self, interaction: Interaction) -> None:
        await reply(interaction, cards.party(await self.sessions.show(actor_of(interaction))))

    @group.command(description="Read the table's options or, as its DM, change them")
    async def options(self, interaction: Interaction) -> None:
        session, _ = await self.sessions.show(actor_of(interaction))
        await reply(interaction, cards.options(session, interaction.user.id), private=True)

    @group.command(description="DM: call for a check or save, which each player answers with a button")
    @app_commands.describe(**CHECK_OPTIONS, players=_PLAYERS, hide="What to keep for your own eyes")
    @app_commands.autocomplete(what=TraitSuggestions.suggest_traits)
    async def call(
        self,
        interaction: Interaction,
        what: str | None = None,
        difficulty: Difficulty | None = None,
        chance: Chance | None = None,
        players: Range[str, 1, 600] | None = None,
        hide: Hidden | None = None,
        mode: Mode | None = None,
    ) -> None:
        await self.sessions.require_running(actor_of(interaction), dm_only=True)
        check = Check(await named_trait(self.checks, interaction, what), difficulty, chance, mode)
        call = await self.checks.call(actor_of(interaction), check, players, hide)
        # Anyone can read the options of a command that was answered in public.
        answer = Card("**DM: see all** shows you what is hidden.") if hide else None
        ref = actor_of(interaction).card(CALL_CARD, call.id)
        await self.live_cards.show(ref, interaction, Update(repost=True, notify=True), answer=answer)

    @group.command(description="Roll in secret: only you and the DM see the result")
    @app_commands.describe(expression="Anything that /roll takes", mode=CHECK_OPTIONS["mode"])
    @app_commands.autocomplete(expression=ExpressionSuggestions.suggest_expressions)
    async def roll(self, interaction: Interaction, expression: str, mode: Mode | None = None) -> None:
        await self.sessions.require_running(actor_of(interaction))
        notation, player = await expanded(self.macros, interaction, expression), interaction.user.display_name
        shown, for_log = _rolled(player, notation, mode, self.randomness.die)
        ref = await self.checks.log_secret(actor_of(interaction), shown, for_log)
        await show_secret(interaction, shown, ref)

    @group.command(description="DM: award experience and gold")
    @app_commands.describe(
        xp="Experience points. A minus sign takes away",
        gold="Gold pieces, each of which is also 1 xp in Tirae. A minus sign takes away",
        hit_dice="Hit dice of monsters slain, at 100 xp each",
        goal="A goal reached: d100 xp for a minor one, ten times that for a major one",
        players=_PLAYERS,
        each="Give everyone the whole amount. Default: they share it",
        reason="What it is for",
    )
    async def award(
        self,
        interaction: Interaction,
        xp: Amount = 0,
        gold: Amount = 0,
        hit_dice: Range[int, 0, 10_000] = 0,
        goal: Goal | None = None,
        players: Range[str, 1, 600] | None = None,
        each: bool = False,
        reason: Range[str, 1, 80] = "",
    ) -> None:
        award = Award(xp, gold, hit_dice, goal, each)
        awarded = await self.sessions.award(actor_of(interaction), award, players, reason)
        await reply(interaction, recap_cards.awarded(award, awarded, reason))

    @group.command(description="DM or server manager: make someone else the DM")
    @app_commands.describe(member="The new DM, who will be able to read the session's secrets")
    async def handover(self, interaction: Interaction, member: discord.Member) -> None:
        actor, manages = actor_of(interaction), interaction.permissions.manage_guild
        if member.bot:
            require_authority((await self.sessions.show(actor)).session, actor, manages)
            raise Refusal("A bot cannot be the DM. Pick a person.")
        session = await self.sessions.hand_over(actor, member.id, member.display_name, manages_server=manages)
        await reply(interaction, Card(f"You are now the DM of {bold(session.title)}.", pings=[member.id]))

    @group.command(description="DM: put the session aside, for minutes or for weeks")
    @app_commands.describe(note="Where things stand. Everyone sees it now, and again when you resume")
    async def pause(self, interaction: Interaction, note: Range[str, 1, 300] = "") -> None:
        session = await self.sessions.pause(actor_of(interaction), note)
        await reply(interaction, cards.paused(session, note))

    @group.command(description="DM: go on with a paused session")
    async def resume(self, interaction: Interaction) -> None:
        await reply(interaction, cards.resumed(await self.sessions.resume(actor_of(interaction))))

    @group.command(description="DM or server manager: end the session, with a recap and a log")
    async def end(self, interaction: Interaction) -> None:
        actor = actor_of(interaction)
        session, _ = await self.sessions.show(actor)
        require_authority(session, actor, interaction.permissions.manage_guild)
        await reply(interaction, recap_cards.end_question(session), private=True)

    @group.command(description="Get a session's recap and log, in private")
    @app_commands.describe(title="One of this channel's, or one that you ran. Default: the latest here")
    async def log(self, interaction: Interaction, title: str | None = None) -> None:
        recap = await self.session_log.find(actor_of(interaction), title)
        part = LogPart(recap.session.id, with_secrets=False)
        await send_log(self.session_log, interaction, part, partial(recap_cards.recap, recap))

    @join.autocomplete("character")
    async def suggest_characters(self, interaction: Interaction, typed: str) -> Suggestions:
        owned = await self.characters.owned_by(Owner(server_of(interaction), interaction.user.id))
        return suggestions(names.matching(typed, (character.name for character in owned)))

    @call.autocomplete("players")
    @award.autocomplete("players")
    async def suggest_players(self, interaction: Interaction, typed: str) -> Suggestions:
        try:
            _, party = await self.sessions.show(actor_of(interaction))
        except NoSession:
            return []
        return suggestions(complete_players(party, typed))

    @log.autocomplete("title")
    async def suggest_sessions(self, interaction: Interaction, typed: str) -> Suggestions:
        return suggestions(await self.session_log.suggestions(actor_of(interaction), typed))


def _rolled(player: str, notation: str, mode: Mode | None, rng: Rng) -> tuple[str, str]:
    """The same dice twice: for Discord, and for the log."""
    results, heading = dice.roll(notation, rng, mode=mode), f"{bold(player)}, in secret\n"
    return (
        heading + render(results, MARKDOWN, TEXT_LIMIT - len(heading)),
        f"{player} rolls\n{render(results, PLAIN, TEXT_LIMIT)}",
    )
