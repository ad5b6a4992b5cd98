"""/character create, edit, export and import, and the controls on a generic sheet."""

import discord
from discord import app_commands

from bot.core import names
from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.servers.payloads.service import ButtonPayloads
from bot.tabletop.characters.editor import CharacterEditor
from bot.tabletop.characters.files import MAX_FILE_SIZE, TooLarge
from bot.tabletop.characters.rules import require_stat_block
from bot.tabletop.characters.service import Characters, NameTaken, Saved
from bot.tabletop.rules.sheet import Character
from bot.tabletop.systems.generic.editing import editable
from cogs.core.cards import Card, defer, replace, reply, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.controls import Suggestions, filled_in, picked, suggestions
from cogs.core.feature import Feature, route
from cogs.core.uploads import download_text, with_encoding
from cogs.tabletop.actor import actor_of
from cogs.tabletop.characters import editor_cards, generic_cards
from cogs.tabletop.characters.controls import owner_of
from cogs.tabletop.characters.editor_cards import MAX_FORM_LENGTH
from cogs.tabletop.characters.systems import sheet_of

group = app_commands.Group(name="character", description="Roll and keep characters for tabletop games")


class Editor(Feature):
    """A base of `CharactersCog`, since one cog must own the whole group."""

    characters: Characters
    editor: CharacterEditor
    payloads: ButtonPayloads
    workers: Workers

    async def suggest_own(self, interaction: Interaction, typed: str) -> Suggestions:
        owned = await self.characters.owned_by(owner_of(interaction))
        return suggestions(names.matching(typed, (character.name for character in owned)))

    @group.command(description="Make a character from a stat block or your own notes")
    @app_commands.describe(text="Such as: Brom, level 3; STR 16; HP 28; AC 16; Axe +5 1d8+3. Leave it out for a form")
    async def create(self, interaction: Interaction, text: app_commands.Range[str, 1, 4000] | None = None) -> None:
        if text is None:
            await interaction.response.send_modal(editor_cards.block_form(""))
        else:
            await self._save_block(interaction, text)

    @group.command(description="Edit a character's sheet as text, or change hit points, experience or gold")
    @app_commands.describe(
        name="Default: your active character or, for a number, the one that you play here",
        hp="Current hit points: 20 sets them, and +5 or -5 changes them",
        xp="Experience: 900 sets it, and +300 adds to it",
        gold="Gold: 40 sets it, and +10 or -10 changes it",
    )
    @app_commands.autocomplete(name=suggest_own)
    async def edit(
        self,
        interaction: Interaction,
        name: str | None = None,
        hp: str | None = None,
        xp: str | None = None,
        gold: str | None = None,
    ) -> None:
        character = await self._own_character(interaction, name)
        if hp is None and xp is None and gold is None:
            await _open_form(interaction, character)
        else:
            if name is None:
                character = await self.editor.played_by(actor_of(interaction)) or character
            changes = await self.characters.adjust(actor_of(interaction), character.id, hp, xp, gold)
            await reply(interaction, editor_cards.adjusted(character, changes))

    @group.command(description="Get a character as a file, to keep or to take to another server")
    @app_commands.describe(name="Default: your active character")
    @app_commands.autocomplete(name=suggest_own)
    async def export(self, interaction: Interaction, name: str | None = None) -> None:
        await reply(interaction, editor_cards.export(await self._own_character(interaction, name)), private=True)

    @group.command(name="import", description="Bring in a character from a file")
    @app_commands.describe(
        file="From /character export, or a text file with a stat block", name="Default: the name in the file"
    )
    async def import_file(self, interaction: Interaction, file: discord.Attachment, name: str | None = None) -> None:
        actor = actor_of(interaction)
        if file.size > MAX_FILE_SIZE:
            raise TooLarge
        upload = await download_text(self.workers, interaction, file)
        outcome = await self.characters.import_file(actor, upload.text, name)
        await replace(interaction, with_encoding(_saved_or_question(interaction, outcome), upload))

    @route(editor_cards.SUBMIT)
    async def submit_block(self, interaction: Interaction, *target: str) -> None:
        await self._save_block(interaction, filled_in(interaction), *target)

    @route(editor_cards.FIX)
    async def reopen_form(self, interaction: Interaction, digest: str, *target: str) -> None:
        text = await self.payloads.load(digest)
        await interaction.response.send_modal(editor_cards.block_form(text, *target))

    @route(editor_cards.OVERWRITE)
    async def confirm_overwrite(self, interaction: Interaction, character_id: str, version: str, digest: str) -> None:
        await defer(interaction)
        saved = await self.characters.overwrite(actor_of(interaction), int(character_id), version, digest)
        await replace(interaction, _saved_or_question(interaction, saved))

    @route(generic_cards.EDIT)
    async def press_edit(self, interaction: Interaction, character_id: str) -> None:
        await _open_form(interaction, await self.characters.own(actor_of(interaction), int(character_id)))

    @route(generic_cards.NOTES)
    async def show_notes(self, interaction: Interaction, character_id: str) -> None:
        character = await self.characters.get(server_of(interaction), int(character_id))
        await reply(interaction, generic_cards.notes(character), private=True)

    @route(generic_cards.COUNT)
    async def count(self, interaction: Interaction, character_id: str, *step: str) -> None:
        """A button has the step in its id, and a menu in the chosen value."""
        name, seen, left = step if len(step) == 3 else picked(interaction).split(":")
        character, is_counted = await self.characters.count(
            actor_of(interaction), int(character_id), name, int(seen), int(left)
        )
        await replace(interaction, sheet_of(character, interaction.user))
        if not is_counted:
            notice = Card("That count had changed, so I only brought the sheet up to date.")
            await reply(interaction, notice, private=True)

    @route(generic_cards.REST)
    async def long_rest(self, interaction: Interaction, character_id: str) -> None:
        character = await self.characters.long_rest(actor_of(interaction), int(character_id))
        await replace(interaction, sheet_of(character, interaction.user))

    async def _save_block(self, interaction: Interaction, text: str, *target: str) -> None:
        actor = actor_of(interaction)
        await defer(interaction)  # A long block waits for a worker.
        try:
            if target:
                character_id, hidden = map(int, target)
                saved = await self.characters.revise(actor, character_id, text, hidden)
                card = editor_cards.saved(saved, interaction.user, "Saved.")
            else:
                card = _saved_or_question(interaction, await self.characters.create(actor, text))
        except Refusal as refusal:
            card = editor_cards.refused(refusal, await self.payloads.save(actor.id, text), *target)
        await reply_privately(interaction, card)

    async def _own_character(self, interaction: Interaction, name: str | None) -> Character:
        owner = owner_of(interaction)
        return await self.characters.find(owner, name, asked_by=owner.user_id)


async def _open_form(interaction: Interaction, character: Character) -> None:
    require_stat_block(character.sheet)
    text, hidden = editable(character.name, character.sheet, MAX_FORM_LENGTH)
    await interaction.response.send_modal(editor_cards.block_form(text, character.id, hidden))


def _saved_or_question(interaction: Interaction, outcome: Saved | NameTaken) -> Card:
    if isinstance(outcome, NameTaken):
        return editor_cards.overwrite_question(outcome)
    return editor_cards.saved(outcome, interaction.user, "Saved and active.")
