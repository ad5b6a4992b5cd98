"""/calc sneak, and the controls on its card."""

from dataclasses import dataclass, replace

from discord import app_commands
from discord.app_commands import Range

from bot.dice.randomness import Randomness
from bot.tabletop.calculators.sneak.damage import roll_hits
from bot.tabletop.calculators.sneak.situation import (
    MAX_DICE,
    MAX_HITS,
    MAX_LEVELS,
    MAX_MULTIPLIER,
    MAX_REDUCTION,
    MAX_SNIPER_LEVELS,
    Attack,
    Damage,
    Fact,
    Situation,
)
from cogs.core.cards import reply, reply_privately
from cogs.core.client import Interaction
from cogs.core.controls import all_picked
from cogs.core.feature import Feature, route
from cogs.core.pages import turn_page
from cogs.tabletop.calculators import sneak_cards
from cogs.tabletop.calculators.group import SHARE, group


@dataclass
class SneakAttacks(Feature):
    randomness: Randomness

    @group.command(description="Find out whether a sneak attack applies and why, then roll it (D&D 3.5)")
    @app_commands.describe(
        level="Your levels in classes that grant sneak attack",
        damage="The weapon's or ray's own damage, such as 1d6+2",
        hits="How many attacks of the turn hit",
        multiplier="For a critical or a charge, on the first hit",
        reduction="The target's damage reduction",
        target_level="If it has improved uncanny dodge: its levels in classes that grant uncanny dodge",
        dice="Your sneak attack d6s. Default: those of a rogue",
        sniper="Your levels of spellwarp sniper",
        share=SHARE,
    )
    async def sneak(
        self,
        interaction: Interaction,
        level: Range[int, 1, MAX_LEVELS] = 1,
        damage: str | None = None,
        hits: Range[int, 1, MAX_HITS] = 1,
        multiplier: Range[int, 1, MAX_MULTIPLIER] = 1,
        reduction: Range[int, 0, MAX_REDUCTION] = 0,
        target_level: Range[int, 0, MAX_LEVELS] = 0,
        dice: Range[int, 1, MAX_DICE] | None = None,
        sniper: Range[int, 0, MAX_SNIPER_LEVELS] = 0,
        share: bool = False,
    ) -> None:
        situation = Situation(
            attack=Attack.RAY if sniper else Attack.MELEE,
            facts=Fact.IMPROVED_UNCANNY_DODGE if target_level else Fact.NONE,
            level=level,
            target_level=target_level,
            dice=dice or 0,
            sniper=sniper,
            hits=hits,
            multiplier=multiplier,
            reduction=reduction,
            damage=None if damage is None else Damage.read(damage),
        )
        await reply(interaction, sneak_cards.calculator(situation), private=not share)

    @route(sneak_cards.SET)
    async def change_situation(self, interaction: Interaction, field: str, packed: str) -> None:
        situation = _changed(sneak_cards.unpack(packed), field, [int(value) for value in all_picked(interaction)])
        await turn_page(interaction, sneak_cards.calculator(situation))

    @route(sneak_cards.ROLL)
    async def roll_sneak_attack(self, interaction: Interaction, packed: str) -> None:
        situation = sneak_cards.unpack(packed)
        hits = roll_hits(situation, self.randomness.die)
        if _is_on_own_shared_card(interaction):
            # A new message, so that a poor roll cannot be quietly rolled over.
            await reply(interaction, sneak_cards.rolled(situation, hits))
        else:
            await reply_privately(interaction, sneak_cards.calculator(situation, hits))


def _changed(situation: Situation, field: str, values: list[int]) -> Situation:
    match field:
        case "attack":
            return replace(situation, attack=Attack(values[0]))
        case "level":
            return replace(situation, level=values[0])
        case "target":
            return replace(situation, target_level=values[0])
    offered = sneak_cards.OPENINGS if field == "openings" else sneak_cards.DEFENCES
    kept = [fact.value for fact in situation.facts if fact not in offered]
    return replace(situation, facts=Fact(sum(kept + values)))


def _is_on_own_shared_card(interaction: Interaction) -> bool:
    message = interaction.message
    if message is None or message.flags.ephemeral or message.interaction_metadata is None:
        return False
    return message.interaction_metadata.user.id == interaction.user.id
