"""Awards, and the recap with its two logs."""

from bot.hosting.evening.awards import Awarded, Payment, amounts
from bot.hosting.evening.chronicle import Happening, Part, Recap
from bot.hosting.evening.sessions import Session
from bot.tabletop.awards import XP_PER_HIT_DIE, Award, Goal, Share
from bot.tabletop.tirae.experience import has_earned_level, next_level_at
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button, confirmation
from cogs.core.text import bold, clip, counted, listed, mention, paragraphs, plain

END = "session.end"
FULL_LOG = "session.log"
_ROOM_FOR_CAST = 1900
_ROOM_FOR_EVENTS = 800


def awarded(award: Award, result: Awarded, reason: str) -> Card:
    division, payments = result
    sources = [amounts(Share(award.xp, award.gold), sign="-")]
    if award.hit_dice:
        sources.append(f"{counted(award.hit_dice, 'hit die', 'hit dice')}: {award.hit_dice * XP_PER_HIT_DIE:,} xp")
    if award.goal:
        dice = "d100 × 10" if award.goal is Goal.MAJOR else "d100"
        sources.append(f"A {award.goal} goal ({dice}): {division.goal_xp:,} xp")
    if len(payments) > 1:
        left = f"\n-# Left over: {amounts(division.left_over, sign='-')}" if any(division.left_over) else ""
        sources.append("-# To each" if award.each else f"-# Shared among {len(payments)}{left}")
    ready = [bold(payment.name) for payment in payments if has_earned_level(payment.sheet)]
    text = paragraphs(
        "\n".join(filter(None, sources)),
        "\n".join(map(_payment, payments)),
        f"🎉 {listed(ready)} can level up with `/character level`." if ready else "",
    )
    gold_was_xp = any(payment.share.xp != division.share.xp for payment in payments)
    footer = "In Tirae, each gold piece is also 1 xp." if gold_was_xp else ""
    return Card(text, plain(reason) or "Award", Colour.DONE, footer)


def _payment(payment: Payment) -> str:
    sheet, needed = payment.sheet, next_level_at(payment.sheet)
    xp = f"{sheet.xp:,} of {needed:,}" if needed else f"{sheet.xp:,}"
    return f"{bold(payment.name)} {amounts(payment.share)}\n-# Now {xp} xp · {sheet.gold:,} gold"


def end_question(session: Session) -> Card:
    return confirmation(
        f"End {bold(session.title)} for good? A fight under way ends with it, and characters keep all that they have.\n"
        "To go on another day, use `/session pause` instead.",
        "End the session",
        address(END, session.id),
    )


def recap(past: Recap) -> Card:
    """Safe for anyone to see, as is its file."""
    session = past.session
    sittings = f" in {past.sittings} sittings" if past.sittings > 1 else ""
    text = paragraphs(
        f"DM {mention(session.dm_id)}\n{_duration(past.seconds_played)}{sittings}",
        _section("The party", [_part(part) for part in past.cast], _ROOM_FOR_CAST),
        _section("Fights", _bullets(past.told(Happening.FIGHT)), _ROOM_FOR_EVENTS),
        _section("Notable rolls", _bullets(past.told(Happening.NOTABLE)), _ROOM_FOR_EVENTS),
    )
    return Card(
        text,
        f"{plain(session.title)}: {'the end' if session.ended_at else 'so far'}",
        Colour.DONE,
        rows=[[button("DM's copy", address(FULL_LOG, session.id))]],
        file=past.file(with_secrets=False),
    )


def full_log(past: Recap) -> Card:
    text = f"Your copy of {bold(past.session.title)}, with all that was secret."
    return Card(text, file=past.file(with_secrets=True))


def _duration(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else "Under a minute"


def _part(part: Part) -> str:
    return f"{plain(part.name)} {mention(part.member_id)} {amounts(Share(part.xp, part.gold))}".rstrip()


def _bullets(events: list[str]) -> list[str]:
    return [f"- {plain(clip(event, 200))}" for event in events]


def _section(heading: str, lines: list[str], room: int) -> str:
    shown = [f"**{heading}**"]
    for number, line in enumerate(lines):
        room -= len(line) + 1
        if room < 0:
            shown.append(f"-# And {len(lines) - number} more in the log")
            break
        shown.append(line)
    return "\n".join(shown) if lines else ""
