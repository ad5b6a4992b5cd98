"""A member's first fighter. Their intent waits in the buttons' ids while they pick a class and a name."""

import random

from discord import ButtonStyle

from bot.arena.fighters.rules import NoFighter
from bot.arena.fighters.service import Fighters
from bot.arena.rules.ruleset import FighterClass, Ruleset
from bot.arena.rules.state import Terms
from bot.arena.rulesets.service import Rulesets
from bot.core import names
from bot.core.errors import Refusal
from bot.servers.settings.service import Area, Settings
from cogs.arena.duels import intents
from cogs.arena.duels.intents import IntentRunner
from cogs.arena.routes import FIGHT_NOW, fight_now_button
from cogs.core.cards import Card, Colour, replace, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.controls import address, button, filled_in, form
from cogs.core.feature import Feature, route
from cogs.core.text import bold, plain

CLASSES_PER_ROW = 3
NAMES_OFFERED = 3
GIVEN_NAMES = (
    *("Arden", "Bryn", "Corvo", "Dagny", "Edda", "Fenn", "Garrick", "Hesper", "Ilse", "Joss", "Kestrel", "Lio"),
    *("Maren", "Nox", "Orla", "Pell", "Quill", "Runa", "Sabe", "Tamsin", "Ulric", "Vesna", "Wren", "Yara"),
)
SURNAMES = (
    *("Ashby", "Blackfen", "Coldiron", "Dunmoor", "Emberly", "Farrow", "Grimsel", "Hollow", "Ironwood", "Larkin"),
    *("Marsh", "Nettle", "Oakhart", "Pike", "Redfern", "Stone", "Thorne", "Vale", "Winter", "Yarrow"),
)


class ClassGone(Refusal):
    def __init__(self, intent: str) -> None:
        super().__init__("The rules have changed, and that class is no longer on offer.")
        self.intent = intent


class Newcomer(Feature):
    fighters: Fighters
    intent_runner: IntentRunner
    rulesets: Rulesets
    settings: Settings

    area = Area.ARENA

    async def cog_load(self) -> None:
        await super().cog_load()
        self.client.errors.register(NoFighter, lambda refusal: Card(str(refusal), rows=[[fight_now_button()]]))
        self.client.errors.register(ClassGone, _class_gone_card)

    async def run(self, interaction: Interaction, intent: intents.Intent) -> None:
        """Carries out the intent. A member with no fighter is first asked to create one."""
        try:
            await self.intent_runner.run(interaction, intent)
        except NoFighter:
            rules = await self.rulesets.of(server_of(interaction))
            await reply_privately(interaction, _class_picker(rules, intents.encode(intent)))

    @route(FIGHT_NOW)
    async def fight_now(self, interaction: Interaction) -> None:
        settings = await self.settings.of(server_of(interaction))
        await self.run(interaction, intents.Spar(Terms(ranked=False, roleplay_pace=settings.roleplay_pace)))

    @route("start.classes")
    async def back_to_classes(self, interaction: Interaction, intent: str) -> None:
        await replace(interaction, _class_picker(await self.rulesets.of(server_of(interaction)), intent))

    @route("start.class")
    async def offer_names(self, interaction: Interaction, intent: str, class_key: str) -> None:
        server_id = server_of(interaction)
        class_ = await self._require_class(server_id, intent, class_key)
        candidates = map(" ".join, zip(random.sample(GIVEN_NAMES, 12), random.sample(SURNAMES, 12), strict=True))
        free = await self.fighters.free_names(server_id, candidates, NAMES_OFFERED)
        rows = [[button(name, address("start.name", intent, class_key, name), ButtonStyle.primary)] for name in free]
        own = button("Type my own", address("start.type", intent, class_key))
        rows.append([own, button("Back", address("start.classes", intent))])
        await replace(interaction, Card(plain(class_.blurb), f"Name your {plain(class_.name)}", Colour.INFO, rows=rows))

    @route("start.type")
    async def ask_name(self, interaction: Interaction, intent: str, class_key: str) -> None:
        id_ = address("start.typed", intent, class_key)
        dialog = form("Your fighter", id_, "Name", shortest=names.MIN_LENGTH, longest=names.MAX_LENGTH)
        await interaction.response.send_modal(dialog)

    @route("start.typed")
    async def take_typed_name(self, interaction: Interaction, intent: str, class_key: str) -> None:
        await self.take_name(interaction, intent, class_key, filled_in(interaction))

    @route("start.name")
    async def take_name(self, interaction: Interaction, intent: str, class_key: str, name: str) -> None:
        server_id, member = server_of(interaction), interaction.user.id
        await self._require_class(server_id, intent, class_key)
        fighter = await self.fighters.create(server_id, member, name, class_key, unless_any=True)
        welcome, wanted = f"{bold(fighter.name)} enters the Arena.", intents.decode(intent)
        if await self.intent_runner.is_gone(interaction, wanted):
            text = f"{welcome} That challenge is gone by now, but the computer is always ready."
            await replace(interaction, Card(text, rows=[[fight_now_button()]]))
        else:
            await replace(interaction, Card(f"{welcome} `/fighter sheet` shows the rest."))
            await self.intent_runner.run(interaction, wanted)

    async def _require_class(self, server_id: int, intent: str, class_key: str) -> FighterClass:
        """A button may be older than the server's ruleset."""
        class_ = (await self.rulesets.of(server_id)).classes.get(class_key)
        if class_ is None:
            raise ClassGone(intent)
        return class_


def _class_gone_card(gone: ClassGone) -> Card:
    return Card(str(gone), rows=[[button("Pick another", address("start.classes", gone.intent), ButtonStyle.primary)]])


def _class_picker(rules: Ruleset, intent: str) -> Card:
    text = "\n".join(f"{bold(class_.name)}\n-# {plain(class_.blurb)}" for class_ in rules.classes.values())
    buttons = [button(class_.name, address("start.class", intent, key)) for key, class_ in rules.classes.items()]
    rows = [buttons[at : at + CLASSES_PER_ROW] for at in range(0, len(buttons), CLASSES_PER_ROW)]
    return Card(text, "First, pick a class", Colour.INFO, rows=rows)
