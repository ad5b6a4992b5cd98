"""Whether a sneak attack applies, and why."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from bot.tabletop.calculators.sneak.situation import Attack, Fact, Situation

FLANKING_LEAD = 4
_RAY_MASTERY_LEVEL = 5
_PAST_30_FEET = (Attack.RANGED_PAST_30, Attack.RAY_PAST_30, Attack.RAY_PAST_60)
_CANNOT_MOVE = (
    Fact.GRAPPLED | Fact.HELD | Fact.HELPLESS | Fact.INCAPACITATED | Fact.PINNED | Fact.STUNNED | Fact.CLIMBING
)
_ANY_UNCANNY_DODGE = Fact.UNCANNY_DODGE | Fact.IMPROVED_UNCANNY_DODGE


class Opening(IntEnum):
    """Which of a turn's attacks something helps."""

    NONE = 0
    FIRST = 1
    EVERY = 2


class Reason(NamedTuple):
    opening: Opening
    text: str


class Extra(NamedTuple):
    """Some d6s of extra damage."""

    dice: int
    opening: Opening

    def dice_on(self, hit: int) -> int:
        """Hits count from 0."""
        return self.dice if self.opening is Opening.EVERY or (self.opening is Opening.FIRST and hit == 0) else 0


class Verdict(NamedTuple):
    sneak: Extra
    raystrike: Extra
    reasons: list[Reason]


_NOTHING = Extra(0, Opening.NONE)


def judge(situation: Situation) -> Verdict:
    if situation.has(Fact.IMMUNE):
        return _ruled_out("A target that is immune to critical hits is immune to sneak attacks.")
    if situation.has(Fact.CONCEALED):
        return _ruled_out("Concealment hides the target's vital spots.")
    denials = list(_denials(situation))
    reasons = [*_flanking(situation), *denials]
    if not reasons:
        return _ruled_out("The target must be flanked, or denied its Dexterity bonus to AC.")
    opening = _best(reasons)
    if situation.attack in _PAST_30_FEET:
        opening = Opening.NONE
        reasons.append(Reason(opening, "A sneak attack reaches only 30 feet."))
    raystrike = _NOTHING
    if situation.sniper:
        raystrike, why = _raystrike(situation, _best(denials))
        reasons.append(Reason(raystrike.opening, why))
    return Verdict(Extra(situation.sneak_dice, opening) if opening else _NOTHING, raystrike, reasons)


def _ruled_out(why: str) -> Verdict:
    return Verdict(_NOTHING, _NOTHING, [Reason(Opening.NONE, why)])


def _best(reasons: list[Reason]) -> Opening:
    return max((reason.opening for reason in reasons), default=Opening.NONE)


def _flanking(situation: Situation) -> Iterator[Reason]:
    if not situation.has(Fact.ALLY_OPPOSITE | Fact.UNSEEN_ALLY_OPPOSITE):
        return
    by_sight = not situation.has(Fact.BLINDSIGHT)
    if situation.attack is Attack.UNARMED:
        yield Reason(Opening.NONE, "An untrained fist threatens nobody, so it cannot flank.")
    elif situation.attack is not Attack.MELEE:
        yield Reason(Opening.NONE, "Only a melee attack can flank.")
    elif by_sight and situation.has(Fact.BLIND):
        yield Reason(Opening.NONE, "A blind target cannot be flanked.")
    elif by_sight and not situation.has(Fact.ALLY_OPPOSITE):
        yield Reason(Opening.NONE, "An ally that the target cannot perceive gives no flank.")
    elif situation.has(Fact.IMPROVED_UNCANNY_DODGE):
        yield _flanking_the_wary(situation.level, situation.target_level)
    else:
        yield Reason(Opening.EVERY, f"Flanked: it {'sees' if by_sight else 'senses'} your ally opposite.")


def _flanking_the_wary(level: int, target_level: int) -> Reason:
    if not target_level:
        rule = f"Improved uncanny dodge stops the flank unless you lead by {FLANKING_LEAD} levels."
        return Reason(Opening.NONE, f"{rule} Choose the target's level.")
    needed = target_level + FLANKING_LEAD
    working = f"it takes {target_level} + {FLANKING_LEAD} = {needed} levels, and you have {level}."
    if level >= needed:
        return Reason(Opening.EVERY, f"Flanked despite improved uncanny dodge: {working}")
    return Reason(Opening.NONE, f"Improved uncanny dodge stops the flank: {working}")


def _denials(situation: Situation) -> Iterator[Reason]:
    """What might cost the target its Dexterity bonus."""
    dodges = situation.has(_ANY_UNCANNY_DODGE)
    if stuck := situation.facts & _CANNOT_MOVE:
        states = ", ".join(str(fact.name) for fact in stuck).capitalize()
        yield Reason(Opening.EVERY, f"{states}: denied Dexterity{', even with uncanny dodge' if dodges else ''}.")
    for fact, cause, opening, remark in (
        (Fact.FLAT_FOOTED, "Flat-footed", Opening.EVERY, ""),
        (Fact.BLIND, "Blind", Opening.EVERY, " You have +2 to hit."),
        (Fact.GREATER_INVISIBILITY, "Greater invisibility", Opening.EVERY, ""),
        (Fact.INVISIBLE, "Invisibility", Opening.FIRST, " Your first attack ends it."),
    ):
        if not situation.has(fact):
            continue
        if fact is not Fact.FLAT_FOOTED and situation.has(Fact.BLINDSIGHT):
            yield Reason(Opening.NONE, f"{cause}: its blindsight finds you anyway.")
        elif dodges:
            yield Reason(Opening.NONE, f"{cause}: uncanny dodge keeps its Dexterity bonus.{remark}")
        else:
            yield Reason(opening, f"{cause}: denied Dexterity.{remark}")


def _raystrike(situation: Situation, denied: Opening) -> tuple[Extra, str]:
    dice = situation.sniper // 2
    if not dice:
        return _NOTHING, "Sudden raystrike begins at sniper level 2."
    if not situation.is_ray:
        return _NOTHING, "Sudden raystrike needs a ray."
    if not denied:
        return _NOTHING, "Sudden raystrike needs a target that is denied Dexterity."
    mastery = situation.sniper >= _RAY_MASTERY_LEVEL
    if situation.attack is Attack.RAY_PAST_60 or (situation.attack is Attack.RAY_PAST_30 and not mastery):
        return _NOTHING, "Sudden raystrike reaches 30 feet, or 60 at sniper level 5."
    return Extra(dice, denied), f"Sudden raystrike adds {dice}d6 at sniper level {situation.sniper}."
