"""/cast: a character's spell or, during a duel, the fighter's."""

from discord import app_commands

from bot.arena.fighters.service import Fighters
from bot.arena.rules.state import Phase
from bot.arena.rules.view import FightView
from bot.core.stale import Seen
from bot.matches.presenter import MatchRef, Snapshot
from bot.matches.service import Matches
from bot.servers.service import Area, Settings
from bot.tabletop.characters.editor import CastOutcome, CharacterEditor
from bot.tabletop.systems.protocol import Scale, SpellRequest
from bot.tabletop.systems.tirae.spells import STEPS
from cogs.arena.duels.pickers import spell_picker
from cogs.core.cards import Card, replace, reply, reply_privately
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import Suggestions, picked, suggestions
from cogs.core.errors import redraw_if_stale
from cogs.core.gate import require_area
from cogs.core.text import bold
from cogs.tabletop.actor import actor_of
from cogs.tabletop.characters.cards import CAST, CAST_AT_A_RISK, CAST_PICKED, decode_request
from cogs.tabletop.characters.systems import cards_for


def _steps(scale: Scale) -> list[app_commands.Choice[int]]:
    return [app_commands.Choice(name=name, value=step) for step, name in enumerate(STEPS[scale]) if step]


class CastCog(Feature):
    editor: CharacterEditor
    fighters: Fighters
    matches: Matches
    settings: Settings

    area = Area.CHARACTERS

    # The command belongs to no area, so that a duel can be finished while characters are switched off.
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
        if duel := await self._duel_to_cast_in(interaction):
            await reply(interaction, spell_picker(duel), private=True)
            return
        await require_area(self.settings, interaction.guild_id, self.area)
        widened = {scale: step for scale, step in zip(Scale, (range_, duration, targets), strict=True) if step}
        outcome = await self.editor.cast(actor_of(interaction), SpellRequest(spell, level, widened))
        await reply(interaction, _card(outcome), private=outcome.cast is None)

    @cast.autocomplete("spell")
    async def suggest_spells(self, interaction: Interaction, typed: str) -> Suggestions:
        return suggestions(await self.editor.suggest_spells(actor_of(interaction), typed))

    @route(CAST_PICKED)
    async def cast_picked(self, interaction: Interaction, shown: Seen, digits: str) -> None:
        await self._cast(interaction, shown, decode_request(digits, picked(interaction)))

    @route(CAST)
    async def cast_named(self, interaction: Interaction, shown: Seen, digits: str, *name: str) -> None:
        await self._cast(interaction, shown, decode_request(digits, ":".join(name)))

    @route(CAST_AT_A_RISK)
    async def overreach(self, interaction: Interaction, shown: Seen, digits: str, *name: str) -> None:
        request = decode_request(digits, ":".join(name), accepts_risk=True)
        await self._cast(interaction, shown, request)

    async def _cast(self, interaction: Interaction, shown: Seen, request: SpellRequest) -> None:
        async def redraw(notice: str) -> None:
            await replace(interaction, Card(f"{notice} If you meant to cast, use /cast again."))

        async with redraw_if_stale(redraw):
            outcome = await self.editor.cast(actor_of(interaction), request, shown)
            if outcome.cast:
                await replace(interaction, Card(f"You cast {bold(outcome.cast.spell)}."))
                await reply(interaction, _card(outcome))
            else:
                await reply_privately(interaction, _card(outcome))

    async def _duel_to_cast_in(self, interaction: Interaction) -> Snapshot[FightView] | None:
        """A duel in this channel takes priority. One elsewhere counts only if the member has no character."""
        server_id, member = server_of(interaction), interaction.user.id
        owned = await self.fighters.owned_by(server_id, member)
        refs = [MatchRef(server_id, fighter.match_id) for fighter in owned if fighter.match_id]
        fights: list[Snapshot[FightView]] = [await self.matches.snapshot(ref, member) for ref in refs]
        fights = [fight for fight in fights if fight.view.phase is Phase.FIGHTING]
        here = [fight for fight in fights if fight.placement.channel_id == interaction.channel_id]
        if here:
            return here[0]
        return fights[0] if fights and not await self.editor.played_by(actor_of(interaction)) else None


def _card(outcome: CastOutcome) -> Card:
    character, request, cast = outcome
    cards = cards_for(character)
    return cards.cast(character, cast) if cast else cards.cast_question(character, request)
