"""What a host is shown: an act, the log of acts, and the weekly schedule."""

from discord import ButtonStyle

from bot.hosting.host_log import Act
from bot.hosting.occasions.schedule import Outlook
from bot.hosting.paging import Page
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button
from cogs.core.pages import page_label, pager
from cogs.core.text import ago, countdown, day_and_time, mention, paragraphs, plain, role_mention

TURN_LOG, SKIP, PUT_BACK, STOP, NO_PING = "host.log", "host.skip", "host.put_back", "host.stop", "host.no_ping"


def act_text(act: Act) -> str:
    # An act on a fighter names the fighter itself.
    whom = f" {mention(act.member_id)}" if act.member_id and not act.fighter_id else ""
    text = f"{mention(act.host_id)} {plain(act.what)}{whom}." if act.host_id else f"⚠️ {plain(act.what)}"
    return text + (f"\n> {plain(act.why)}" if act.why else "")


def log_card(page: Page[Act], member_id: int) -> Card:
    text = paragraphs(*(f"{act_text(act)}\n-# {ago(act.at)}" for act in page.items)) or "Nothing is logged."
    return Card(text, "The hosts' log", Colour.INFO, page_label(page), [pager(page, TURN_LOG, member_id)])


def schedule_card(outlook: Outlook, role_id: int | None, warnings: str) -> Card:
    schedule, start, skipped = outlook
    coming = [f"Skipped: {day_and_time(skipped)}"] if skipped else []
    coming.append(f"Next: **{day_and_time(start)}**, {countdown(start)}")
    ping = f"It pings {role_mention(role_id)}, which members take with **Ping me**." if role_id else "It pings no role."
    text = paragraphs(
        f"{plain(str(schedule))}, in <#{schedule.place.channel_id}>.\n{ping}", "\n".join(coming), warnings
    )
    skip = (
        button("Put it back", address(PUT_BACK, skipped)) if skipped else button("Skip the next", address(SKIP, start))
    )
    rows = [
        [skip, button("End the schedule", STOP, ButtonStyle.danger)],
        [button("Ping no role", NO_PING)] if role_id else [],
    ]
    return Card(text, "The weekly night", Colour.INFO, "To change a part, give /host schedule just that option.", rows)
