"""The sneak attack calculator's card, and how its controls remember the situation."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.tabletop.calculators.sneak import MAX_LEVELS, Applies, Attack, Damage, Fact, Hit, Situation, Verdict, judge
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, address, button, menu
from cogs.core.text import counted, paragraphs
from cogs.tabletop.calculators.cards import number_menu

SET, ROLL = "calc.sneak", "calc.sneak.roll"
_EDITION = "D&D 3.5"
_LEVELS = range(1, MAX_LEVELS + 1)

_ATTACKS = {
    Attack.MELEE: ("Melee attack", "Any weapon, reach or natural, or a trained fist"),
    Attack.UNARMED: ("Untrained unarmed attack", "Without Improved Unarmed Strike"),
    Attack.RANGED: ("Ranged, within 30 ft", ""),
    Attack.RANGED_PAST_30: ("Ranged, past 30 ft", ""),
    Attack.RAY: ("Ray, within 30 ft", ""),
    Attack.RAY_PAST_30: ("Ray, 35 to 60 ft", ""),
    Attack.RAY_PAST_60: ("Ray, past 60 ft", ""),
}
OPENINGS = {
    Fact.ALLY_OPPOSITE: ("Ally opposite", "Armed, and threatening the target"),
    Fact.UNSEEN_ALLY_OPPOSITE: ("Unseen ally opposite", "The same, but invisible or hidden"),
    Fact.FLAT_FOOTED: ("Flat-footed", "The target has not acted yet"),
    Fact.INVISIBLE: ("Invisibility", "Yours, and it ends when you attack"),
    Fact.GREATER_INVISIBILITY: ("Greater invisibility", "Yours, and it lasts"),
    Fact.BLIND: ("Blind target", ""),
    Fact.GRAPPLED: ("Grappled target", ""),
    Fact.HELD: ("Held target", ""),
    Fact.HELPLESS: ("Helpless target", ""),
    Fact.INCAPACITATED: ("Incapacitated target", ""),
    Fact.PINNED: ("Pinned target", ""),
    Fact.STUNNED: ("Stunned target", ""),
    Fact.CLIMBING: ("Climbing target", ""),
}
DEFENCES = {
    Fact.IMMUNE: ("Immune to critical hits", ""),
    Fact.UNCANNY_DODGE: ("Uncanny dodge", ""),
    Fact.IMPROVED_UNCANNY_DODGE: ("Improved uncanny dodge", ""),
    Fact.BLINDSIGHT: ("Blindsight", "With you and your ally in its range"),
    Fact.CONCEALED: ("Concealment", ""),
}


def pack(situation: Situation) -> str:
    s = situation
    numbers = s.attack.value, s.facts.value, s.level, s.target_level, s.dice, s.sniper, s.hits, s.multiplier
    return ",".join(map(str, (*numbers, s.reduction, s.damage or "")))


def unpack(packed: str) -> Situation:
    *numbers, damage = packed.split(",")
    attack, facts, level, target_level, dice, sniper, hits, multiplier, reduction = map(int, numbers)
    weapon = Damage.read(damage) if damage else None
    return Situation(
        Attack(attack), Fact(facts), level, target_level, dice, sniper, hits, multiplier, reduction, weapon
    )


def calculator(situation: Situation, hits: Sequence[Hit] = ()) -> Card:
    verdict = judge(situation)
    applies = bool(verdict.sneak.dice or verdict.raystrike.dice)
    roll = button(
        "Roll", address(ROLL, pack(situation)), ButtonStyle.primary, enabled=applies or bool(situation.damage)
    )
    return Card(
        paragraphs(_reasons(verdict), _terms(situation, verdict), _damage(hits)),
        title=_title(verdict),
        colour=Colour.GOOD if applies else Colour.PAST,
        footer=_EDITION,
        rows=[*([control] for control in _menus(situation)), [roll]],
    )


def rolled(situation: Situation, hits: Sequence[Hit]) -> Card:
    verdict = judge(situation)
    text = paragraphs(_terms(situation, verdict), _damage(hits))
    return Card(text, title=_title(verdict), colour=Colour.PLAY, footer=_EDITION)


def _title(verdict: Verdict) -> str:
    dice = verdict.sneak.dice + verdict.raystrike.dice
    if verdict.sneak.dice:
        return f"Sneak attack: +{dice}d6"
    return f"Sudden raystrike only: +{dice}d6" if dice else "No sneak attack"


def _reasons(verdict: Verdict) -> str:
    return "\n".join(f"{'✅' if reason.applies else '❌'} {reason.text}" for reason in verdict.reasons)


def _terms(situation: Situation, verdict: Verdict) -> str:
    lines = []
    if applies := max(verdict.sneak.applies, verdict.raystrike.applies):
        lines.append("On **every attack** this turn." if applies is Applies.EVERY else "On the **first attack** only.")
    if verdict.sneak.dice:
        source = "as given" if situation.dice else f"as a level {situation.level} rogue"
        lines.append(f"Sneak dice: {verdict.sneak.dice}d6, {source}. They are never multiplied.")
    if situation.damage:
        multiplied = f", ×{situation.multiplier} on the first hit" if situation.multiplier > 1 else ""
        lines.append(f"{'Ray' if situation.is_ray else 'Weapon'}: {situation.damage}{multiplied}.")
    if situation.reduction:
        effect = "does not stop a spell" if situation.is_ray else "comes off each hit last"
        lines.append(f"Damage reduction {situation.reduction} {effect}.")
    return "\n".join(lines)


def _damage(hits: Sequence[Hit]) -> str:
    if len(hits) < 2:
        return "".join(f"🎲 **{hit.total} damage** = {_working(hit)}" for hit in hits)
    lines = [f"Hit {number}: **{hit.total}** = {_working(hit)}" for number, hit in enumerate(hits, 1)]
    return "\n".join([f"🎲 **{sum(hit.total for hit in hits)} damage** in {counted(len(hits), 'hit')}", *lines])


def _working(hit: Hit) -> str:
    parts = {"base": hit.weapon, "sneak": hit.sneak, "raystrike": hit.raystrike}
    added = " + ".join(f"{name} ({', '.join(map(str, rolls))})" for name, rolls in parts.items() if rolls)
    return (added or "no extra dice") + (f" − DR {hit.reduction}" if hit.reduction else "")


def _menus(situation: Situation) -> list[Control]:
    def id_of(field: str) -> str:
        return address(SET, field, pack(situation))

    def facts(placeholder: str, field: str, labels: dict[Fact, tuple[str, str]]) -> Control:
        options = [Option(str(fact.value), *words, situation.has(fact)) for fact, words in labels.items()]
        return menu(placeholder, id_of(field), options, min_values=0, max_values=len(options))

    attacks = [Option(str(attack.value), *words, attack is situation.attack) for attack, words in _ATTACKS.items()]
    menus = [
        facts("What gives you an opening?", "openings", OPENINGS),
        facts("What protects the target?", "defences", DEFENCES),
        menu("Your attack", id_of("attack"), attacks),
        number_menu("Your level", id_of("level"), _LEVELS, situation.level, "Sneak attack levels: {}".format),
    ]
    if situation.has(Fact.IMPROVED_UNCANNY_DODGE):
        label = "Target's uncanny dodge levels: {}".format
        menus.append(number_menu("The target's level", id_of("target"), _LEVELS, situation.target_level, label))
    return menus
