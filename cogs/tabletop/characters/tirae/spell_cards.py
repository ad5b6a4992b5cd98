"""A caster's spells, the question before an overreach, and the casting itself."""

from discord import ButtonStyle

from bot.tabletop.characters.casting import Cast, Risky, Wish
from bot.tabletop.rules.career import Calling
from bot.tabletop.rules.sheet import Character, Sheet
from bot.tabletop.systems.generic.counters import slots_left
from bot.tabletop.systems.tirae import daily, divining, values
from bot.tabletop.systems.tirae.shamanism import Attempt, Overreach, Risk, risk_of
from bot.tabletop.systems.tirae.spells import STEPS, Scale, Spell, craft_of
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import DISMISS, Option, button, menu
from cogs.core.text import bold, counted, paragraphs, plain, signed
from cogs.tabletop.characters.tirae import ids
from cogs.tabletop.characters.tirae.wording import labelled, lines, tallied

_UNSET = "-"


def read_wish(numbers: str, spell: str) -> Wish:
    level, *steps = (None if digit == _UNSET else int(digit) for digit in numbers)
    return Wish(spell, level, {scale: step for scale, step in zip(Scale, steps, strict=True) if step is not None})


def _numbers(wish: Wish) -> str:
    """The level and the step on each scale, a digit each."""
    return "".join(_UNSET if digit is None else str(digit) for digit in (wish.level, *map(wish.widened.get, Scale)))


def spellbook(character: Character, *, own: bool, news: str = "", wish: Wish | None = None) -> Card:
    """A `wish` carries the widening that was asked for without naming a spell."""
    sheet, career = character.sheet, values.career_of(character.sheet)
    known = [craft_of(career.calling)[name] for name in career.spells]
    entries = (
        f"**{one.name}** · level {one.level}{' · gift' if one.name in career.gifts else ''}\n-# {one.text}"
        for one in known
    )
    studies = labelled("Studies", (f"{one.divination} ({counted(one.days_left, 'day')})" for one in career.studies))
    text = paragraphs(news, lines(*entries, studies) or "None known yet.", _left_today(sheet))
    title = f"{plain(character.name)}: spells"
    if not own:
        return Card(text, title)
    pick = ids.about(character, ids.CAST_PICKED, _numbers(wish or Wish()))
    if career.calling is Calling.SUMMONER:
        footer = "What you prepare stays from day to day. It is fixed once you cast. /character learn adds more."
        return Card(text, title, footer=footer, rows=_summoner_rows(character, known, pick))
    options = [
        Option(one.name, f"{one.name} · overreach" if risk_of(sheet, Attempt(one, {})) else one.name, one.text)
        for one in known
    ]
    rows = [[menu("Cast", pick, options)] if options else [], ids.continue_button(character)]
    return Card(text, title, footer="The options of /cast improvise a spell, or widen one.", rows=rows)


def slot_picker(character: Character, wish: Wish) -> Card:
    left = {level: number for level, number in slots_left(character.sheet).items() if number}
    labels = {0: "No slot"} | {level: f"Level {level} ×{number}" for level, number in left.items()}
    buttons = [
        button(label, ids.about(character, ids.CAST, _numbers(Wish(level=level)), wish.spell), ButtonStyle.primary)
        for level, label in labels.items()
    ]
    advice = "" if left else "-# You have none left. /character rest restores slots, and /character edit adds them."
    text = lines(f"Which slot does {bold(character.name)} spend on {plain(wish.spell) or 'the spell'}?", advice)
    return Card(text, rows=[buttons[at : at + 3] for at in range(0, len(buttons), 3)])


def risk_question(risky: Risky) -> Card:
    character, wish, attempt, risk = risky
    why = "You do not know it, so you improvise" if risk.improvised else "Your daily spells have no room for it"
    text = lines(
        f"{bold(attempt.spell.name)} is of level **{attempt.level}**. {why}.",
        f"{_die(risk)} must beat **{risk.to_beat}**: safe **{risk.safe_faces} in 6**, and otherwise a mishap.",
    )
    go = button("Overreach", ids.about(character, ids.CAST_AT_A_RISK, _numbers(wish), wish.spell), ButtonStyle.danger)
    return Card(text, rows=[[go, button("Never mind", DISMISS)]])


def cast_card(cast: Cast) -> Card:
    character, attempt, overreach, effect = cast
    sheet, spell = character.sheet, attempt.spell
    widened = (f"{scale}: {STEPS[scale][step]}" for scale, step in attempt.widened.items())
    backdoor = sheet.species and spell.name in values.career_of(sheet).gifts
    level = " · ".join([f"Level **{attempt.level}**" if attempt.level else "No slot", *widened])
    effects = lines(
        spell.text,
        f"{spell.save.title()} save against **{values.save_difficulty(sheet).total}**" if spell.save else "",
        f"Saves are against **{values.save_difficulty(sheet).total}**" if overreach and not spell.text else "",
        f"`{spell.dice}` → **{effect.total}**" if effect else "",
        "It was a gift: the giver sees this, and may meddle." if backdoor else "",
    )
    what = level if overreach and overreach.is_spoiled else lines(level, effects)
    text = paragraphs(_outcome(overreach) if overreach else "", what, _left_today(sheet))
    colour = Colour.PLAY if overreach and overreach.mishap else Colour.INFO
    return Card(text, f"{plain(character.name)} casts {plain(spell.name)}", colour)


def _summoner_rows(character: Character, known: list[Spell], pick: str) -> list[list[Control]]:
    career = values.career_of(character.sheet)
    ready = [Option(one.name, one.name, one.text) for one in known if one.name in divining.ready(career)]
    open_to = [Option(one.name, f"Prepare {one.name}", one.text) for one in divining.preparable(career)]
    may_clear = career.prepared and divining.may_prepare(career)
    clear = [button("Prepare afresh", ids.about(character, ids.UNPREPARE))] if may_clear else []
    return [
        [menu("Prepare", ids.about(character, ids.PREPARE), open_to)] if open_to else [],
        [menu("Cast", pick, ready)] if ready else [],
        [*clear, *ids.continue_button(character)],
    ]


def _left_today(sheet: Sheet) -> str:
    if sheet.species is None:
        return labelled("Slots left", (f"level {level} ×{left}" for level, left in slots_left(sheet).items()))
    career, caster = values.career_of(sheet), daily.caster_level(sheet)
    if career.calling is Calling.SUMMONER:
        free = caster - len(career.prepared) if divining.may_prepare(career) else 0
        ready = labelled("Prepared", tallied(divining.ready(career).elements()) or ["none"])
        return lines(ready, f"Room for **{free}** more" if free else "")
    room = daily.room(career.today.spent, caster)
    limits = ", ".join(f"{number} of level {level}" for level, number in room.items() if level > 1)
    return lines(
        f"Daily spells left: **{caster - len(career.today.spent)}** of {caster}",
        limits and f"-# At most {limits}",
        f"-# Overreaches since resting: {career.today.overreaches}" if career.today.overreaches else "",
    )


def _outcome(overreach: Overreach) -> str:
    risk, face, mishap = overreach
    total = f"{face}{signed(risk.modifier)} = **{face + risk.modifier}**" if risk.modifier else f"**{face}**"
    roll = f"{'Improvised' if risk.improvised else 'Overreach'}: {total}, to beat {risk.to_beat}"
    return lines(roll, f"**Mishap.** {plain(mishap)}" if mishap else "**Safe.**")


def _die(risk: Risk) -> str:
    return f"A d6 {signed(risk.modifier)}" if risk.modifier else "A d6"
