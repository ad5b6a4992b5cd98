"""Awards, and the recap with its two logs."""

from discord import ButtonStyle

from bot.core.redaction import is_stand_in
from bot.tabletop.sessions.log import LogFile, Recap, left_out_notice
from bot.tabletop.sessions.models import Excerpts, Participant, Session
from bot.tabletop.sessions.rules import XP_PER_HIT_DIE, Award, Goal, Payment, Share, amounts
from bot.tabletop.sessions.service import Awarded
from bot.tabletop.systems.registry import can_level_up, system_of
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import address, button, confirmation
from cogs.core.text import bold, clip, counted, listed, mention, paragraphs, plain
from cogs.tabletop.combat.cards import lines_that_fit

END = "session.end"
FULL_LOG = "session.log"
LOG_PART = "session.log_part"
_ROOM_FOR_PARTY = 1900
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
    ready = [bold(payment.name) for payment in payments if can_level_up(payment.sheet)]
    text = paragraphs(
        "\n".join(filter(None, sources)),
        "\n".join(map(_payment, payments)),
        f"🎉 {listed(ready)} can level up with `/character level`." if ready else "",
    )
    gold_was_xp = any(payment.share.xp != division.share.xp for payment in payments)
    footer = "In Tirae, each gold piece is also 1 xp." if gold_was_xp else ""
    return Card(text, plain(reason) or "Award", Colour.DONE, footer)


def _payment(payment: Payment) -> str:
    sheet, needed = payment.sheet, system_of(payment.sheet).next_level_xp(payment.sheet)
    xp = f"{sheet.xp:,} of {needed:,}" if needed else f"{sheet.xp:,}"
    return f"{bold(payment.name)} {amounts(payment.share)}\n-# Now {xp} xp · {sheet.gold:,} gold"


def end_question(session: Session) -> Card:
    return confirmation(
        f"End {bold(session.title)} for good? A fight under way ends with it, and characters keep all that they have.\n"
        "To go on another day, use `/session pause` instead.",
        "End the session",
        address(END, session.id),
    )


def recap(summary: Recap, log: LogFile | None) -> Card:
    """Safe for anyone to see, with the players' log."""
    session = summary.session
    sittings = f" in {summary.sittings} sittings" if summary.sittings > 1 else ""
    text = paragraphs(
        f"DM {mention(session.dm_id)}\n{_duration(summary.seconds_played)}{sittings}",
        _section(
            "The party", [_participant(one) for one in summary.participants], len(summary.participants), _ROOM_FOR_PARTY
        ),
        _events("Fights", summary.fights),
        _events("Notable rolls", summary.notable_rolls),
    )
    return Card(
        text,
        f"{plain(session.title)}: {'the end' if session.ended_at else 'so far'}",
        Colour.DONE,
        left_out_notice(summary.left_out) if log else "`/session log` has the log.",
        rows=[[*_next_part(log), button("DM's copy", address(FULL_LOG, session.id))]],
        file=(log.name, log.data) if log else None,
    )


def log_file(log: LogFile) -> Card:
    title = bold(log.title)
    text = f"Your copy of {title}, with all that was secret." if log.part.with_secrets else f"The log of {title}."
    if log.next_part or log.part.number > 1:
        text += f" This is part {log.part.number}{'' if log.next_part else ', the last'}."
    return Card(text, rows=[_next_part(log)], file=(log.name, log.data))


def _next_part(log: LogFile | None) -> list[Control]:
    if not (log and (part := log.next_part)):
        return []
    return [button(f"Log, part {part.number}", address(LOG_PART, *map(int, part)), ButtonStyle.primary)]


def _duration(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else "Under a minute"


def _participant(one: Participant) -> str:
    player = "" if is_stand_in(one.member_id) else f" {mention(one.member_id)}"  # Its name says so already.
    return f"{plain(one.name)}{player} {amounts(Share(one.xp, one.gold))}".rstrip()


def _events(heading: str, events: Excerpts) -> str:
    bullets = [f"- {plain(clip(event, 200))}" for event in events.texts]
    return _section(heading, bullets, events.total, _ROOM_FOR_EVENTS)


def _section(heading: str, lines: list[str], total: int, room: int) -> str:
    shown = lines_that_fit(room, lines)
    rest = [f"-# And {total - len(shown):,} more in the log"] if total > len(shown) else []
    return "\n".join([f"**{heading}**", *shown, *rest]) if lines else ""
