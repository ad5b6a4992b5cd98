"""A night's live board and its report."""

from discord import ButtonStyle

from bot.arena.nights.report import FightResult, Report
from bot.arena.nights.rules import NightPhase, Pairing
from bot.arena.nights.service import NightView
from bot.arena.rules.state import Phase, Terms
from bot.arena.venues.rings import RingView
from bot.core.paging import paginate
from cogs.arena.controls import CHOOSE_BET, PAIR_ME
from cogs.arena.standings import TURN_PAGE
from cogs.arena.wording import conditions_text
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import address, button, page_label, pager
from cogs.core.text import at_most, bold, clock_time, countdown, counted, paragraphs, placed, plain

JOIN, LEAVE, PING_ME = "night.join", "night.leave", "night.ping"
RINGS_SHOWN, FIGHTS_SHOWN, SEEKERS_SHOWN = 8, 12, 12
_RING_STATES = {Phase.ANNOUNCED: "called", Phase.BETTING: "last bets", Phase.FIGHTING: "fighting", Phase.OVER: "over"}
TURN_REPORT = "night.report"
PODIUM, PROMOTIONS_SHOWN = 3, 12
_GOLD = {
    "purse": "in purses",
    "fee": "in fees",
    "refund": "in fees returned",
    "stake": "in bets",
    "tithe": "in tithes",
    "roleplay": "for roleplay",
}


def night_board(night: NightView) -> Card:
    if night.phase is NightPhase.OVER:
        report = [button("Report", address(TURN_REPORT, night.id, 0))] if night.fights.announced else []
        return Card("The night is over.", "Arena night", Colour.PAST, rows=[report + ping_button(night.has_role)])
    fights, is_open = night.fights, night.phase in (NightPhase.GATHERING, NightPhase.OPEN)
    listed = [_listing(pairing) for pairing in fights.waiting + fights.early]
    seekers = [
        f"{plain(seeker.contender.name)} · {plain(night.rules.rank_name(seeker.contender.rank_points))}"
        for seeker in fights.seekers
    ]
    terms = conditions_text(fights.conditions.on(Terms()), night.rules.timers.roleplay_round)
    text = paragraphs(
        "\n".join(filter(None, [_state(night), terms])),
        rings_text(night.rings),
        _section("Fight list", at_most(FIGHTS_SHOWN, listed)),
        _section("Looking for an opponent", at_most(SEEKERS_SHOWN, seekers)),
    )
    rows = [
        [
            button("Join", JOIN, ButtonStyle.success, enabled=is_open),
            button("Pair me now", PAIR_ME, ButtonStyle.primary, enabled=is_open),
            button("Leave", LEAVE),
        ],
        [button("Bet", CHOOSE_BET), button("Standings", address(TURN_PAGE, "night", 0)), *ping_button(night.has_role)],
    ]
    footer = "Join waits a minute for the nearest in rank. To choose your opponent, use /arena challenge."
    return Card(text, "⚔️ Arena night", Colour.CALL, footer if is_open else "", rows)


def ping_button(has_role: bool) -> list[Control]:
    return [button("Ping me", PING_ME, emoji="🔔")] if has_role else []


def rings_text(rings: list[RingView]) -> str:
    lines = []
    for ring in rings:
        place = f"<#{ring.thread_id}>" if ring.thread_id else f"Ring {ring.number}"
        lines.append(f"{plain(' vs '.join(ring.names))}\n-# {place} · {ring.label} · {_RING_STATES[ring.phase]}")
    return _section("In the rings", at_most(RINGS_SHOWN, lines))


def _state(night: NightView) -> str:
    if night.phase is NightPhase.GATHERING:
        return f"The call for fights is {countdown(night.opens_at)}. You can join already."
    if night.phase is NightPhase.CLOSING:
        return "Time is up. The report follows the last fight."
    if night.phase is NightPhase.LAST_CALL:
        return f"No more fights are called. The night ends {countdown(night.ends_at)}."
    return f"Fights are called until {clock_time(night.last_call)}."


def _listing(pairing: Pairing) -> str:
    number = f"`{pairing.number}`" if pairing.number else "⏳"
    note = "\n-# Called, once both are free" if pairing.summoned else ""
    return f"{number} {plain(pairing.title)}{note}"


def _section(heading: str, lines: list[str]) -> str:
    return "\n".join([f"**{heading}**", *lines]) if lines else ""


def report_card(report: Report, number: int = 0) -> Card:
    page = paginate(report.fights, number)
    tally = [counted(len(report.fights), "fight"), counted(len(report.table), "fighter")]
    if report.no_shows:
        tally.append(counted(report.no_shows, "no-show"))
    if report.dropped:
        tally.append(f"{report.dropped} not fought")
    best = [f"{bold(one.name)} · {counted(one.wins, 'win')}" for one in report.table[:PODIUM] if one.wins]
    news = at_most(PROMOTIONS_SHOWN, [f"🎖️ {bold(name)} is now {plain(rank)}" for name, rank in report.promotions])
    if upset := report.upset:
        news.append(f"😮 Biggest upset: {_result(upset)}, from {counted(upset.deficit, 'point')} behind")
    gold = [f"{report.gold[reason]} gp {words}" for reason, words in _GOLD.items() if reason in report.gold]
    text = paragraphs(
        " · ".join(tally),
        "\n".join(placed(best)),
        "\n".join(news),
        f"💰 {' · '.join(gold)}" if gold else "",
        "\n".join(map(_result, page.items)),
    )
    title = "The night's report" if report.is_final else "The night so far"
    return Card(text, title, Colour.DONE, page_label(page), [pager(page, TURN_REPORT, report.night_id)])


def _result(fight: FightResult) -> str:
    if fight.drawn:
        return f"{plain(fight.winner.name)} drew with {plain(fight.loser.name)}"
    return f"{bold(fight.winner.name)} beat {plain(fight.loser.name)}"
