"""/cast: a character's spell or, during a duel, the fighter's."""

from collections.abc import Awaitable
from dataclasses import dataclass

from discord import app_commands

from bot.arena.fighters.service import Fighters
from bot.arena.rules.state import Phase
from bot.arena.rules.view import FightView
from bot.core import names
from bot.core.stale import Seen
from bot.matches.presenter import MatchRef, Snapshot
from bot.matches.service import Matches
from bot.servers.settings.service import Area, Settings
from bot.tabletop.characters.casting import MAX_SPELL_NAME_LENGTH, Cast, Casting, Risky, Undecided, Unprepared, Wish
from bot.tabletop.characters.editor import CharacterEditor
from bot.tabletop.characters.rules import Owner
from bot.tabletop.rules.career import Calling
from bot.tabletop.rules.sheet import Character
from bot.tabletop.systems.tirae.spells import STEPS, Scale, craft_of
from bot.tabletop.systems.tirae.values import career_of
from cogs.arena.duels.pickers import spell_picker
from cogs.core.cards import Card, replace, reply, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.controls import picked, suggestions
from cogs.core.feature import Feature, route
from cogs.core.gate import require_area
from cogs.core.stale import redraw_if_stale
from cogs.core.text import bold, plain
from cogs.tabletop.actor import actor_of
from cogs.tabletop.characters.tirae import ids, spell_cards
from cogs.tabletop.characters.tirae.spell_cards import read_wish, spellbook


def _steps(scale: Scale) -> list[app_commands.Choice[int]]:
    return [app_commands.Choice(name=name, value=step) for step, name in enumerate(STEPS[scale]) if step]


@dataclass
class Spellcasting(Feature):
    casting: Casting
    editor: CharacterEditor
    fighters: Fighters
    matches: Matches
    settings: Settings

    area = Area.CHARACTERS

    async def cog_load(self) -> None:
        await super().cog_load()
        self.client.errors.register(Unprepared, lambda why: spellbook(why.character, own=True, news=plain(str(why))))

    # No switch closes the command itself, since a duel can always be finished.
    @app_commands.command(description="Cast a spell, as your character or in your duel", extras={"area": None})
    @app_commands.describe(
        spell="Leave it out to see your spells. A shaman may make one up",
        level="The slot to spend, 0 for none. For a made-up spell, the level that the DM names",
        range_="Shamans: each step wider adds a level",
        duration="Shamans: each step longer adds a level",
        targets="Shamans: each step more adds a level",
    )
    @app_commands.rename(range_="range")
    @app_commands.choices(range_=_steps(Scale.RANGE), duration=_steps(Scale.DURATION), targets=_steps(Scale.TARGETS))
    async def cast(
        self,
        interaction: Interaction,
        spell: str = "",
        level: app_commands.Range[int, 0, 9] | None = None,
        range_: int | None = None,
        duration: int | None = None,
        targets: int | None = None,
    ) -> None:
        if duel := await self._duel_meant(interaction):
            await reply(interaction, spell_picker(duel), private=True)
            return
        await require_area(self.settings, interaction.guild_id, self.area)
        widened = {scale: step for scale, step in zip(Scale, (range_, duration, targets), strict=True) if step}
        outcome = await self.casting.cast(actor_of(interaction), Wish(spell, level, widened))
        await reply(interaction, _card(outcome), private=not isinstance(outcome, Cast))

    @cast.autocomplete("spell")
    async def suggest_spells(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        """Known spells first, then those that a shaman could improvise, then whatever was typed."""
        character = await self.editor.played_by(actor_of(interaction))
        if character is None:
            return []
        career, new = career_of(character.sheet), names.tidy(typed)[:MAX_SPELL_NAME_LENGTH]
        offered = names.matching(typed, career.spells)
        if career.calling is not Calling.SUMMONER:
            offered += names.matching(typed, (name for name in craft_of(career.calling) if name not in career.spells))
            offered += [new] if new and names.key(new) not in map(names.key, offered) else []
        return suggestions(offered)

    @route(ids.CAST_PICKED)
    async def cast_picked(self, interaction: Interaction, character_id: str, stamp: str, numbers: str) -> None:
        await self._cast(interaction, Seen(int(character_id), stamp), read_wish(numbers, picked(interaction)))

    @route(ids.CAST)
    async def cast_wish(
        self, interaction: Interaction, character_id: str, stamp: str, numbers: str, *name: str
    ) -> None:
        await self._cast(interaction, Seen(int(character_id), stamp), read_wish(numbers, ":".join(name)))

    @route(ids.CAST_AT_A_RISK)
    async def overreach(
        self, interaction: Interaction, character_id: str, stamp: str, numbers: str, *name: str
    ) -> None:
        wish = read_wish(numbers, ":".join(name))
        await self._cast(interaction, Seen(int(character_id), stamp), wish, at_a_risk=True)

    @route(ids.PREPARE)
    async def prepare(self, interaction: Interaction, character_id: str, stamp: str) -> None:
        shown = Seen(int(character_id), stamp)
        change = self.casting.prepare(actor_of(interaction), shown, picked(interaction))
        await self._change_spellbook(interaction, shown, change)

    @route(ids.UNPREPARE)
    async def unprepare(self, interaction: Interaction, character_id: str, stamp: str) -> None:
        shown = Seen(int(character_id), stamp)
        await self._change_spellbook(interaction, shown, self.casting.unprepare(actor_of(interaction), shown))

    async def _change_spellbook(self, interaction: Interaction, shown: Seen, change: Awaitable[Character]) -> None:
        async def redraw(notice: str) -> None:
            character = await self.editor.with_id(Owner(server_of(interaction), interaction.user.id), shown.id)
            await replace(interaction, spellbook(character, own=True, news=notice))

        async with redraw_if_stale(redraw):
            await replace(interaction, spellbook(await change, own=True))

    async def _cast(self, interaction: Interaction, shown: Seen, wish: Wish, *, at_a_risk: bool = False) -> None:
        async def redraw(notice: str) -> None:
            await replace(interaction, Card(f"{notice} If you meant to cast, use /cast again."))

        async with redraw_if_stale(redraw):
            outcome = await self.casting.cast(actor_of(interaction), wish, shown, at_a_risk=at_a_risk)
            if isinstance(outcome, Cast):
                await replace(interaction, Card(f"You cast {bold(outcome.attempt.spell.name)}."))
                await reply(interaction, _card(outcome))
            else:
                await reply_privately(interaction, _card(outcome))

    async def _duel_meant(self, interaction: Interaction) -> Snapshot[FightView] | None:
        """A fight in this channel comes before the member's character, and one elsewhere comes after."""
        server_id, member = server_of(interaction), interaction.user.id
        owned = await self.fighters.owned_by(server_id, member)
        refs = [MatchRef(server_id, fighter.match_id) for fighter in owned if fighter.match_id]
        fights: list[Snapshot[FightView]] = [await self.matches.look(ref, member) for ref in refs]
        fights = [fight for fight in fights if fight.view.phase is Phase.FIGHTING]
        here = [fight for fight in fights if fight.placement.channel_id == interaction.channel_id]
        if here or not fights or await self.editor.played_by(actor_of(interaction)):
            return next(iter(here), None)
        return fights[0]


def _card(outcome: Cast | Risky | Undecided) -> Card:
    if isinstance(outcome, Cast):
        return spell_cards.cast_card(outcome)
    if isinstance(outcome, Risky):
        return spell_cards.risk_question(outcome)
    if outcome.character.sheet.species:
        return spellbook(outcome.character, own=True, wish=outcome.wish)
    return spell_cards.slot_picker(*outcome)
