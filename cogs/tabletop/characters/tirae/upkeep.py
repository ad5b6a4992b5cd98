"""/character equip, level, learn and rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from discord import app_commands

from bot.core import names
from bot.core.stale import Seen
from bot.servers.settings.service import Area
from bot.tabletop.characters.downtime import Downtime
from bot.tabletop.characters.editor import CharacterEditor
from bot.tabletop.characters.equipment import Order, Outfitter, offered
from bot.tabletop.characters.rules import Owner
from bot.tabletop.rules.career import Career
from bot.tabletop.systems.tirae.armoury import CATALOGUE, WEAPONS
from bot.tabletop.systems.tirae.gear import Slot
from bot.tabletop.systems.tirae.resting import Care
from bot.tabletop.systems.tirae.spells import DIVINATIONS
from bot.tabletop.systems.tirae.values import career_of
from cogs.core.cards import replace, reply
from cogs.core.client import Interaction, server_of
from cogs.core.controls import Suggestions, picked, suggestions
from cogs.core.feature import Feature, route
from cogs.core.stale import redraw_if_stale
from cogs.tabletop.actor import actor_of
from cogs.tabletop.characters.tirae import downtime_cards, ids
from cogs.tabletop.characters.tirae.gear_cards import equipped_card, gear_card

Amount = app_commands.Range[int, -1_000_000, 1_000_000]
MAX_NIGHTS = 90


async def _suggest_new_gear(_interaction: Interaction, typed: str) -> Suggestions:
    """What was typed comes last, so that anything at all can be added."""
    known, new = names.matching(typed, CATALOGUE), names.tidy(typed)
    is_new = names.MIN_LENGTH <= len(new) <= names.MAX_LENGTH and names.key(new) not in map(names.key, known)
    return suggestions([*known, new] if is_new else known)


@dataclass
class Upkeep(Feature):
    downtime: Downtime
    editor: CharacterEditor
    outfitter: Outfitter

    area = Area.CHARACTERS

    async def cog_load(self) -> None:
        """The commands join /character, which another cog owns."""
        await super().cog_load()
        group = self.client.tree.get_command("character")
        assert isinstance(group, app_commands.Group)
        extras = {"area": self.area}
        group.command(description="Tirae: change what you hold, wear and carry", extras=extras)(self.equip)
        group.command(description="Tirae: gain the level that your experience has earned", extras=extras)(self.level)
        group.command(description="Tirae: study a divination, or take one as a gift", extras=extras)(self.learn)
        group.command(description="Rest for the night, to heal and regain spells", extras=extras)(self.rest)

    async def suggest_weapons(self, interaction: Interaction, typed: str) -> Suggestions:
        return await self._suggest(interaction, typed, lambda career: offered(career.belongings, Slot.WEAPON))

    async def suggest_off_hand(self, interaction: Interaction, typed: str) -> Suggestions:
        return await self._suggest(interaction, typed, lambda career: offered(career.belongings, Slot.OFF_HAND))

    async def suggest_armour(self, interaction: Interaction, typed: str) -> Suggestions:
        return await self._suggest(interaction, typed, lambda career: offered(career.belongings, Slot.ARMOUR))

    async def suggest_pack(self, interaction: Interaction, typed: str) -> Suggestions:
        return await self._suggest(interaction, typed, lambda career: career.belongings.pack)

    async def suggest_skills(self, interaction: Interaction, typed: str) -> Suggestions:
        return await self._suggest(
            interaction, typed, lambda _: (name for name, weapon in WEAPONS.items() if not weapon.simple)
        )

    async def suggest_divinations(self, interaction: Interaction, typed: str) -> Suggestions:
        return await self._suggest(
            interaction, typed, lambda career: (one for one in DIVINATIONS if one not in career.spells)
        )

    @app_commands.describe(
        weapon="Take this in hand",
        off_hand="A shield, or a second weapon",
        armour="Wear this",
        add="Something that you found or bought",
        drop="Something that you lost or sold",
        gold="Gold gained or, with a minus, spent",
        skilled="A weapon that the DM says you are trained with. Again undoes it",
    )
    @app_commands.autocomplete(
        weapon=suggest_weapons,
        off_hand=suggest_off_hand,
        armour=suggest_armour,
        add=_suggest_new_gear,
        drop=suggest_pack,
        skilled=suggest_skills,
    )
    async def equip(
        self,
        interaction: Interaction,
        weapon: str | None = None,
        off_hand: str | None = None,
        armour: str | None = None,
        add: str | None = None,
        drop: str | None = None,
        gold: Amount = 0,
        skilled: str | None = None,
    ) -> None:
        order = Order({Slot.WEAPON: weapon, Slot.OFF_HAND: off_hand, Slot.ARMOUR: armour}, add, drop, skilled, gold)
        equipped = await self.outfitter.equip(actor_of(interaction), order)
        await reply(interaction, equipped_card(equipped), private=True)

    @route(ids.READY)
    async def ready(self, interaction: Interaction, character_id: str, stamp: str, slot: str) -> None:
        await self._order(interaction, Seen(int(character_id), stamp), Order({Slot(slot): picked(interaction)}))

    @route(ids.PICK_UP)
    async def pick_up(self, interaction: Interaction, character_id: str, stamp: str, *item: str) -> None:
        await self._order(interaction, Seen(int(character_id), stamp), Order(add=":".join(item)))

    @app_commands.describe(xp="Outside a session: experience to add first")
    async def level(self, interaction: Interaction, xp: Amount = 0) -> None:
        advance = await self.downtime.level(actor_of(interaction), xp)
        await reply(interaction, downtime_cards.advance_card(advance))

    @app_commands.describe(
        divination="Study takes its level squared in days", gift="Know it at once, with a backdoor for the giver"
    )
    @app_commands.autocomplete(divination=suggest_divinations)
    async def learn(self, interaction: Interaction, divination: str, gift: bool = False) -> None:
        character, spell = await self.downtime.learn(actor_of(interaction), divination, gift=gift)
        await reply(interaction, downtime_cards.study_card(character, spell))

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
        rest = await self.downtime.rest(actor_of(interaction), nights, Care(care) if care else None)
        await reply(interaction, downtime_cards.rest_card(rest, interaction.user.id))

    async def _order(self, interaction: Interaction, shown: Seen, order: Order) -> None:
        async def redraw(notice: str) -> None:
            character = await self.editor.with_id(Owner(server_of(interaction), interaction.user.id), shown.id)
            await replace(interaction, gear_card(character, own=True, news=notice))

        async with redraw_if_stale(redraw):
            card = equipped_card(await self.outfitter.equip(actor_of(interaction), order, shown))
            await replace(interaction, card)

    async def _suggest(
        self, interaction: Interaction, typed: str, names_in: Callable[[Career], Iterable[str]]
    ) -> Suggestions:
        """Autocomplete from the character that the member plays here."""
        character = await self.editor.played_by(actor_of(interaction))
        if character is None or character.sheet.species is None:
            return []
        return suggestions(names.matching(typed, dict.fromkeys(names_in(career_of(character.sheet)))))
