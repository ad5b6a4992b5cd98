"""The controls of the guided build, and of the sheet."""

from collections.abc import Awaitable

from bot.core.errors import Refusal
from bot.core.names import MIN_LENGTH
from bot.core.stale import Seen
from bot.servers.settings.service import Area
from bot.tabletop.characters.editor import seen
from bot.tabletop.characters.rules import Owner
from bot.tabletop.characters.tirae import NoLongerTirae, Outfitted, TiraeCharacters
from bot.tabletop.rules.sheet import MAX_ENTRY_LENGTH, Character, OutfitRules
from bot.tabletop.systems.tirae.building import Topic, next_question
from bot.tabletop.systems.tirae.values import Unfinished, career_of
from cogs.core.cards import Card, reply, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.controls import address, all_picked, filled_in, form
from cogs.core.errors import redraw_if_stale
from cogs.core.feature import Feature, route
from cogs.core.text import plain
from cogs.tabletop.actor import actor_of
from cogs.tabletop.characters.controls import owner_of
from cogs.tabletop.characters.tirae import ids, outfit_cards, question_cards, sheet_cards
from cogs.tabletop.characters.tirae.outfit_cards import Plan
from cogs.tabletop.characters.tirae.play_cards import gear_card
from cogs.tabletop.characters.tirae.spell_cards import spellbook


class TiraeBuilder(Feature):
    tirae: TiraeCharacters

    area = Area.CHARACTERS

    async def cog_load(self) -> None:
        await super().cog_load()
        self.client.errors.register(Unfinished, _unfinished_card)

    @route(ids.CONTINUE)
    async def resume(self, interaction: Interaction, character_id: str) -> None:
        await self._show(interaction, await self._own(interaction, character_id))

    @route(ids.ANSWER)
    async def answer(self, interaction: Interaction, character_id: str, version: str, pick: str = "") -> None:
        shown, picks = Seen(int(character_id), version), [pick] if pick else all_picked(interaction)
        await self._step(interaction, shown, self.tirae.answer(actor_of(interaction), shown, picks))

    @route(ids.ASK_OWN_WORDS)
    async def ask(self, interaction: Interaction, character_id: str, version: str, topic: str) -> None:
        await self._own(interaction, character_id)
        id_, prompt = address(ids.OWN_WORDS, character_id, version), question_cards.PROMPTS[Topic(topic)]
        await interaction.response.send_modal(
            form(topic.title(), id_, prompt, shortest=MIN_LENGTH, longest=MAX_ENTRY_LENGTH)
        )

    @route(ids.OWN_WORDS)
    async def answer_in_own_words(self, interaction: Interaction, character_id: str, version: str) -> None:
        shown, picks = Seen(int(character_id), version), [filled_in(interaction)]
        await self._step(interaction, shown, self.tirae.answer(actor_of(interaction), shown, picks))

    @route(ids.START_OVER)
    async def start_over(self, interaction: Interaction, character_id: str, version: str) -> None:
        shown = Seen(int(character_id), version)
        await self._step(interaction, shown, self.tirae.start_over(actor_of(interaction), shown))

    @route(ids.OUTFIT_RULES)
    async def choose_rules(self, interaction: Interaction, character_id: str, _version: str) -> None:
        wanted = outfit_cards.read_rules(all_picked(interaction))
        await self._show(interaction, await self._own(interaction, character_id), wanted=wanted)

    @route(ids.ROLL_OUTFIT)
    async def roll_outfit(self, interaction: Interaction, character_id: str, version: str, *rules: str) -> None:
        shown, wanted = Seen(int(character_id), version), outfit_cards.read_rules(rules)
        await self._step(interaction, shown, self.tirae.roll_equipment(actor_of(interaction), shown, wanted))

    @route(ids.PLAN)
    async def plan(self, interaction: Interaction, character_id: str, version: str, plan: str) -> None:
        character = await self._own(interaction, character_id)
        await self._show(interaction, character, plan=Plan.read(plan) if seen(character).version == version else None)

    @route(ids.TAKE)
    async def take(self, interaction: Interaction, character_id: str, version: str, plan: str) -> None:
        shown, assignments = Seen(int(character_id), version), Plan.read(plan).assignments
        await self._finish(interaction, shown, self.tirae.take_assignments(actor_of(interaction), shown, assignments))

    @route(ids.PLAIN_KIT)
    async def take_plain_kit(self, interaction: Interaction, character_id: str, version: str) -> None:
        shown = Seen(int(character_id), version)
        await self._finish(interaction, shown, self.tirae.take_plain_kit(actor_of(interaction), shown))

    @route(ids.LOOK)
    async def look(self, interaction: Interaction, owner_id: str, character_id: str, page: str) -> None:
        try:
            character = await self.tirae.get(Owner(server_of(interaction), int(owner_id)), int(character_id))
        except NoLongerTirae:
            raise
        except Refusal:
            raise Refusal("That character has since been rerolled or deleted.") from None
        if page == sheet_cards.WORKING:
            card = sheet_cards.working_card(character)
        else:
            draw = gear_card if page == sheet_cards.GEAR else spellbook
            card = draw(character, own=int(owner_id) == interaction.user.id)
        await reply(interaction, card, private=True)

    async def _own(self, interaction: Interaction, character_id: str) -> Character:
        return await self.tirae.get(owner_of(interaction), int(character_id))

    async def _step(self, interaction: Interaction, shown: Seen, change: Awaitable[Character]) -> None:
        async with redraw_if_stale(lambda _: self._show_current(interaction, shown)):
            await self._show(interaction, await change)

    async def _finish(self, interaction: Interaction, shown: Seen, change: Awaitable[Outfitted]) -> None:
        async with redraw_if_stale(lambda _: self._show_current(interaction, shown)):
            outfitted = await change
            await self._show(interaction, outfitted.character)
            await reply(interaction, outfit_cards.announcement(outfitted))

    async def _show_current(self, interaction: Interaction, shown: Seen) -> None:
        await self._show(interaction, await self._own(interaction, str(shown.id)))

    async def _show(
        self,
        interaction: Interaction,
        character: Character,
        wanted: OutfitRules | None = None,
        plan: Plan | None = None,
    ) -> None:
        question = next_question(character.sheet)
        if question is None:
            card = sheet_cards.sheet_card(character, interaction.user)
        elif question.topic is not Topic.EQUIPMENT:
            card = question_cards.question_card(character, question)
        elif career_of(character.sheet).outfit:
            card = outfit_cards.planner(character, plan or Plan())
        else:
            table = await self.tirae.table_rules(actor_of(interaction))
            card = outfit_cards.offer(character, table, wanted or OutfitRules())
        await reply_privately(interaction, card)


def _unfinished_card(unfinished: Unfinished) -> Card:
    return Card(plain(str(unfinished)), rows=[ids.continue_button(unfinished.character)])
