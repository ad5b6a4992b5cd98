"""The cards of /host: an act, the hosts' log, and the weekly night."""

from discord import ButtonStyle

from bot.arena.moderation.rules import Act
from bot.arena.nights.schedule import NO_SCHEDULE, Upcoming
from bot.core.paging import Page
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button, page_label, pager
from cogs.core.text import ago, clip, countdown, day_and_time, mention, paragraphs, plain, role_mention

TURN_LOG = "host.log"
SKIP, PUT_BACK, NO_PING = "host.skip", "host.put_back", "host.no_ping"
ASK_TO_STOP, STOP = "host.stop", "host.stopped"
MAX_ENTRY_LENGTH = 360


def act_text(act: Act) -> str:
    # An act on a fighter already has the fighter's name in `what`.
    whom = f" {mention(act.member_id)}" if act.member_id and not act.fighter_id else ""
    text = f"{mention(act.host_id)} {plain(act.what)}{whom}." if act.host_id else f"⚠️ {plain(act.what)}"
    return text + (f"\n> {plain(act.why)}" if act.why else "")


def log_card(page: Page[Act], member_id: int) -> Card:
    entries = [f"{clip(act_text(act), MAX_ENTRY_LENGTH)}\n-# {ago(act.at)}" for act in page.items]
    text = paragraphs(*entries) or "Nothing is logged."
    return Card(text, "The hosts' log", Colour.INFO, page_label(page), [pager(page, TURN_LOG, member_id)])


def schedule_card(upcoming: Upcoming | None, role_id: int | None, is_gathering: bool, warnings: str) -> Card:
    ping = "It pings no role."
    if role_id:
        ping = f"A night pings {role_mention(role_id)}, which members take with **Ping me**."
    no_ping = [button("Ping no role", NO_PING)] if role_id else []
    if upcoming is None:
        return Card(paragraphs(NO_SCHEDULE, ping if role_id else ""), rows=[no_ping])
    schedule, start, skipped = upcoming
    coming = ["**Tonight's is already gathering.** To call it off, use `/host close`."] if is_gathering else []
    if skipped:
        coming.append(f"Skipped: {day_and_time(skipped)}")
        skip = button("Put it back", address(PUT_BACK, skipped))
    else:
        skip = button("Skip the next", address(SKIP, start))
    coming.append(f"Next: **{day_and_time(start)}**, {countdown(start)}")
    heading = f"{plain(str(schedule))}, in <#{schedule.place.channel_id}>.\n{ping}"
    rows = [[skip, button("End the schedule", ASK_TO_STOP, ButtonStyle.danger)], no_ping]
    footer = "To change a part, give /host schedule just that option."
    return Card(paragraphs(heading, "\n".join(coming), warnings), "The weekly night", Colour.INFO, footer, rows)
