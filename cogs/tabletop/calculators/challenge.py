"""/calc cr and /calc encounter."""

from dataclasses import dataclass

from discord import app_commands

from bot.tabletop.calculators.challenge import MAX_LEVELS, rate, read_cr
from bot.tabletop.calculators.encounter import Encounter, Rule, Step, read_creatures, weigh
from cogs.core.cards import Card, reply
from cogs.core.client import Interaction
from cogs.core.feature import Feature
from cogs.core.text import counted, paragraphs
from cogs.tabletop.calculators.group import SHARE, group

_EDITION = "D&D 3.5"
_NO_BREAK = "\N{NO-BREAK SPACE}"
_STEPS_AT_EACH_END = 7
_MAX_LIST_LENGTH = 600
_REASONS = {
    Rule.FRACTIONS: "added",
    Rule.EQUAL: "equal, +2",
    Rule.CLOSE: "close, higher +1",
    Rule.FAR: "too far apart to add",
}


@dataclass
class ChallengeCalculators(Feature):
    @group.command(description="D&D 3.5: the challenge rating of a creature with class levels")
    @app_commands.describe(
        levels="Its class levels",
        base_cr="Its CR without them, such as 5 or 1/2. Leave it out for a human or other race with no hit dice",
        hit_dice="Its racial hit dice, which nonassociated levels need",
        npc="The class is an NPC class, such as warrior or adept",
        nonassociated="The class does little for its strengths, as wizard does for a troll",
        share=SHARE,
    )
    async def cr(
        self,
        interaction: Interaction,
        levels: app_commands.Range[int, 1, MAX_LEVELS],
        base_cr: str | None = None,
        hit_dice: app_commands.Range[int, 0, MAX_LEVELS] | None = None,
        npc: bool = False,
        nonassociated: bool = False,
        share: bool = False,
    ) -> None:
        base = None if base_cr is None else read_cr(base_cr)
        rating = rate(levels, base, hit_dice, npc=npc, nonassociated=nonassociated)
        card = Card("\n".join(rating.working), title=f"CR {rating.cr}", footer=f"{_EDITION} · challenge rating")
        await reply(interaction, card, private=not share)

    @group.command(description="D&D 3.5: the encounter level of a group of creatures")
    @app_commands.describe(crs="Their CRs, with counts in front: 8x3, 2x7, 10 or 4 x 1/2", share=SHARE)
    async def encounter(
        self, interaction: Interaction, crs: app_commands.Range[str, 1, _MAX_LIST_LENGTH], share: bool = False
    ) -> None:
        await reply(interaction, _encounter_card(weigh(read_creatures(crs))), private=not share)


def _encounter_card(encounter: Encounter) -> Card:
    groups = ", ".join(
        f"{count} × CR {cr}".replace(" ", _NO_BREAK) for cr, count in sorted(encounter.creatures.items())
    )
    steps = [_step_line(step) for step in encounter.steps] or ["A lone creature's EL is its CR."]
    middle = slice(_STEPS_AT_EACH_END, -_STEPS_AT_EACH_END)
    if len(steps[middle]) > 1:
        steps[middle] = [f"*… {len(steps[middle])} more steps …*"]
    return Card(
        paragraphs(f"{counted(encounter.creatures.total(), 'creature')}: {groups}", "\n".join(steps)),
        title=f"EL {encounter.level}",
        footer=f"{_EDITION} · lowest pair first",
    )


def _step_line(step: Step) -> str:
    reason = _REASONS[step.rule]
    if step.rule is Rule.FRACTIONS and step.result < step.lower + step.higher:
        reason += ", rounded down"
    if step.pairs > 1:
        return f"{step.pairs} pairs of {step.lower} → {step.pairs} × **{step.result}** · {reason}"
    return f"{step.lower} and {step.higher} → **{step.result}** · {reason}"
