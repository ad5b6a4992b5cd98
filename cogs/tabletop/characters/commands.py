"""The commands for scores and characters, their suggestions and their buttons."""

import dataclasses

import discord
from discord import app_commands

from bot.core import names
from bot.servers.settings.service import Area
from bot.tabletop.characters.service import NameInUse
from bot.tabletop.rules.abilities import Species
from bot.tabletop.rules.sheet import Character
from bot.tabletop.sessions.service import Sessions
from bot.tabletop.systems.generic.methods import suggested_methods
from bot.tabletop.systems.protocol import Care
from bot.tabletop.systems.registry import chosen_method
from cogs.core.cards import Card, replace, reply
from cogs.core.client import Interaction
from cogs.core.controls import Suggestions, suggestions
from cogs.core.feature import route
from cogs.core.text import at_most, bold, listed
from cogs.tabletop.actor import actor_of
from cogs.tabletop.characters import cards
from cogs.tabletop.characters.controls import owner_of
from cogs.tabletop.characters.editor import Editor, group
from cogs.tabletop.characters.systems import cards_for, new_character_card, sheet_of

MAX_NIGHTS = 90


class CharactersCog(Editor):
    sessions: Sessions

    area = Area.CHARACTERS
    group = group

    @app_commands.command(description="Roll six ability scores, without saving them")
    @app_commands.describe(method="Pick one, or type the dice for one score. Default: 4d6 drop lowest")
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def stats(self, interaction: Interaction, method: str | None = None) -> None:
        await reply(interaction, cards.stats(self.characters.stats(chosen_method(method))))

    @group.command(description="Roll a character's ability scores in public, and save them")
    @app_commands.describe(
        name="A new name, or one of yours to reroll",
        species="Only for the Tirae house rules. Leave it out for any other d20 game",
        method="Without a species: pick one, or type the dice for one score. Default: 4d6 drop lowest",
    )
    @app_commands.choices(species=[app_commands.Choice(name=each.title(), value=each.value) for each in Species])
    async def roll(
        self, interaction: Interaction, name: str, species: str | None = None, method: str | None = None
    ) -> None:
        chosen = chosen_method(method, Species(species) if species else None)
        outcome = await self.characters.roll(owner_of(interaction), name, chosen)
        if isinstance(outcome, NameInUse):
            question = await self._with_seat_warning(cards.reroll_question(outcome), outcome.character)
            await reply(interaction, question, private=True)
        else:
            await reply(interaction, new_character_card(outcome, interaction.user))

    @route(cards.REROLL)
    async def confirm_reroll(self, interaction: Interaction, character_id: str, species: str, method: str) -> None:
        chosen = chosen_method(method, Species(species) if species else None)
        assert chosen, "the button names a species or a method"
        new = await self.characters.reroll(owner_of(interaction), int(character_id), chosen)
        await replace(interaction, Card(f"{bold(new.character.name)} is rerolled."))
        await reply(interaction, new_character_card(new, interaction.user))

    @group.command(description="Show a character's sheet")
    @app_commands.describe(name="Default: the active character", member="Whose character. Default: yours")
    async def sheet(
        self, interaction: Interaction, name: str | None = None, member: discord.User | None = None
    ) -> None:
        player = member or interaction.user
        character = await self.characters.find(owner_of(interaction, player), name, asked_by=interaction.user.id)
        await reply(interaction, sheet_of(character, player))

    @group.command(name="list", description="List your characters, or another member's")
    @app_commands.describe(member="Whose characters. Default: yours")
    async def roster(self, interaction: Interaction, member: discord.User | None = None) -> None:
        player = member or interaction.user
        owned = await self.characters.owned_by(owner_of(interaction, player))
        await reply(
            interaction, cards.roster(owned, player.display_name, own=player.id == interaction.user.id), private=True
        )

    @group.command(description="Choose your active character")
    @app_commands.describe(name="One of your characters")
    async def use(self, interaction: Interaction, name: str) -> None:
        character = await self.characters.use(owner_of(interaction), name)
        await reply(interaction, cards.now_active(character), private=True)

    @group.command(description="Delete one of your characters")
    @app_commands.describe(name="One of your characters")
    async def delete(self, interaction: Interaction, name: str) -> None:
        character = await self.characters.find(owner_of(interaction), name, asked_by=interaction.user.id)
        question = await self._with_seat_warning(cards.delete_question(character), character)
        await reply(interaction, question, private=True)

    @route(cards.DELETE)
    async def confirm_delete(self, interaction: Interaction, character_id: str) -> None:
        deletion = await self.characters.delete(owner_of(interaction), int(character_id))
        await replace(interaction, cards.deleted(deletion))

    @group.command(description="Rest for the night, to heal and regain spells")
    @app_commands.describe(nights="Default: one", care="Tirae: who tends you. Below 0 hit points, you need one")
    @app_commands.choices(
        care=[
            app_commands.Choice(name="A healer: 1 a night", value=Care.HEALER.value),
            app_commands.Choice(name="A shaman's Healing: d6 a night", value=Care.SPELL.value),
        ]
    )
    async def rest(
        self, interaction: Interaction, nights: app_commands.Range[int, 1, MAX_NIGHTS] = 1, care: str | None = None
    ) -> None:
        rest = await self.editor.rest(actor_of(interaction), nights, Care(care) if care else None)
        await reply(interaction, cards_for(rest.character).rest(rest, interaction.user.id))

    @stats.autocomplete("method")
    @roll.autocomplete("method")
    async def suggest_methods(self, interaction: Interaction, typed: str) -> Suggestions:
        return suggestions(suggested_methods(typed))

    @sheet.autocomplete("name")
    @use.autocomplete("name")
    @delete.autocomplete("name")
    async def suggest_characters(self, interaction: Interaction, typed: str) -> Suggestions:
        return suggestions(await self._matching_names(interaction, typed))

    @roll.autocomplete("name")
    async def suggest_new_or_old(self, interaction: Interaction, typed: str) -> Suggestions:
        """What was typed comes first, or Enter would turn a new "Al" into a reroll of "Alric"."""
        old = await self._matching_names(interaction, typed)
        new = names.tidy(typed)
        is_new = names.MIN_LENGTH <= len(new) <= names.MAX_LENGTH and names.key(new) not in map(names.key, old)
        return suggestions([new, *old] if is_new else old)

    async def _with_seat_warning(self, question: Card, character: Character) -> Card:
        """A character that is rerolled or deleted loses its seats, which its owner should know first."""
        titles = [bold(session.title) for session in await self.sessions.with_character(character)]
        if not titles:
            return question
        warning = f"You would lose your seat in {listed(at_most(3, titles))}, until you `/session join` again."
        return dataclasses.replace(question, text=f"{question.text}\n{warning}")

    async def _matching_names(self, interaction: Interaction, typed: str) -> list[str]:
        owned = await self.characters.owned_by(owner_of(interaction, interaction.namespace.member))
        return names.matching(typed, (character.name for character in owned))
