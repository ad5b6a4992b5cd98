"""A caster's spells, the question before an overreach, and the casting itself."""

from discord import ButtonStyle

from bot.tabletop.rules.sheet import Calling, Character, Sheet
from bot.tabletop.systems.protocol import Cast, SpellRequest
from bot.tabletop.systems.tirae import magic, values
from bot.tabletop.systems.tirae.magic import Attempt, Overreach, Risk, TiraeCast, risk_of, shaman_attempt
from bot.tabletop.systems.tirae.spells import STEPS, Spell, spell_list
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import DISMISS, Option, button, menu
from cogs.core.text import bold, counted, paragraphs, plain, signed
from cogs.tabletop.characters.cards import labelled, lines
from cogs.tabletop.characters.controls import CAST_AT_A_RISK, CAST_PICKED, encode_request, versioned_address
from cogs.tabletop.characters.tirae import ids
from cogs.tabletop.characters.tirae.wording import tallied


def spellbook(character: Character, *, own: bool, news: str = "", request: SpellRequest | None = None) -> Card:
    """A `request` carries the widening that was asked for without naming a spell."""
    sheet, career = character.sheet, values.career_of(character.sheet)
    known = [spell_list(career.calling)[name] for name in career.spells]
    entries = (
        f"**{one.name}** · level {one.level}{' · gift' if one.name in career.gifts else ''}\n-# {one.text}"
        for one in known
    )
    studies = labelled("Studies", (f"{one.divination} ({counted(one.days_left, 'day')})" for one in career.studies))
    text = paragraphs(news, lines(*entries, studies) or "None known yet.", _left_today(sheet))
    title = f"{plain(character.name)}: spells"
    if not own:
        return Card(text, title)
    pick = versioned_address(character, CAST_PICKED, encode_request(request or SpellRequest()))
    if career.calling is Calling.SUMMONER:
        footer = "What you prepare stays from day to day. It is fixed once you cast. /character learn adds more."
        return Card(text, title, footer=footer, rows=_summoner_rows(character, known, pick))
    options = [
        Option(one.name, f"{one.name} · overreach" if risk_of(sheet, Attempt(one, {})) else one.name, one.text)
        for one in known
    ]
    rows = [[menu("Cast", pick, options)] if options else [], ids.continue_button(character)]
    return Card(text, title, footer="The options of /cast improvise a spell, or widen one.", rows=rows)


def cast_question(character: Character, request: SpellRequest) -> Card:
    """Asks for the spell or, once it is named, whether to take its risk."""
    if not request.spell:
        return spellbook(character, own=True, request=request)
    attempt = shaman_attempt(request)
    risk = risk_of(character.sheet, attempt)
    assert risk, "nothing else leaves a named spell uncast"
    why = "You do not know it, so you improvise" if risk.improvised else "Your daily spells have no room for it"
    text = lines(
        f"{bold(attempt.spell.name)} is of level **{attempt.level}**. {why}.",
        f"{_die(risk)} must beat **{risk.to_beat}**: safe **{risk.safe_faces} in 6**, and otherwise a mishap.",
    )
    accept = versioned_address(character, CAST_AT_A_RISK, encode_request(request), request.spell)
    return Card(text, rows=[[button("Overreach", accept, ButtonStyle.danger), button("Never mind", DISMISS)]])


def cast_card(character: Character, cast: Cast) -> Card:
    assert isinstance(cast, TiraeCast)
    attempt, overreach, effect = cast.attempt, cast.overreach, cast.effect
    sheet, spell = character.sheet, attempt.spell
    widened = (f"{scale}: {STEPS[scale][step]}" for scale, step in attempt.widened.items())
    backdoor = spell.name in values.career_of(sheet).gifts
    level = " · ".join([f"Level **{attempt.level}**", *widened])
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
    ready = [Option(one.name, one.name, one.text) for one in known if one.name in magic.ready_divinations(career)]
    preparable = [Option(one.name, f"Prepare {one.name}", one.text) for one in magic.preparable(career)]
    may_clear = career.prepared and magic.may_prepare(career)
    clear = [button("Prepare afresh", versioned_address(character, ids.UNPREPARE))] if may_clear else []
    return [
        [menu("Prepare", versioned_address(character, ids.PREPARE), preparable)] if preparable else [],
        [menu("Cast", pick, ready)] if ready else [],
        [*clear, *ids.continue_button(character)],
    ]


def _left_today(sheet: Sheet) -> str:
    career, caster = values.career_of(sheet), magic.caster_level(sheet)
    if career.calling is Calling.SUMMONER:
        free = caster - len(career.prepared) if magic.may_prepare(career) else 0
        ready = labelled("Prepared", tallied(magic.ready_divinations(career).elements()) or ["none"])
        return lines(ready, f"Room for **{free}** more" if free else "")
    room = magic.room_by_level(career.today.spent, caster)
    limits = ", ".join(f"{number} of level {level}" for level, number in room.items() if level > 1)
    return lines(
        f"Daily spells left: **{caster - len(career.today.spent)}** of {caster}",
        f"-# At most {limits}" if limits else "",
        f"-# Overreaches since resting: {career.today.overreaches}" if career.today.overreaches else "",
    )


def _outcome(overreach: Overreach) -> str:
    risk, face, mishap = overreach
    total = f"{face}{signed(risk.modifier)} = **{face + risk.modifier}**" if risk.modifier else f"**{face}**"
    roll = f"{'Improvised' if risk.improvised else 'Overreach'}: {total}, to beat {risk.to_beat}"
    return lines(roll, f"**Mishap.** {plain(mishap)}" if mishap else "**Safe.**")


def _die(risk: Risk) -> str:
    return f"A d6 {signed(risk.modifier)}" if risk.modifier else "A d6"
