"""What /calc cr and /calc encounter show."""

from bot.tabletop.calculators.challenge import Rating
from bot.tabletop.calculators.encounter import Encounter, Rule, Step
from cogs.core.cards import Card
from cogs.core.text import counted, paragraphs

_EDITION = "D&D 3.5"
_NO_BREAK = "\N{NO-BREAK SPACE}"
_STEPS_AT_EACH_END = 7
_REASONS = {
    Rule.FRACTIONS: "added",
    Rule.EQUAL: "equal, +2",
    Rule.CLOSE: "close, higher +1",
    Rule.FAR: "too far apart to add",
}


def rating_card(rating: Rating) -> Card:
    return Card("\n".join(rating.working), title=f"CR {rating.cr}", footer=f"{_EDITION} · challenge rating")


def encounter_card(encounter: Encounter) -> Card:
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
