"""The report of a night. Its results come a page at a time."""

from bot.arena.nights.report import Fought, Report
from bot.core.paging import paginate
from cogs.core.cards import Card, Colour
from cogs.core.pages import page_label, pager
from cogs.core.text import at_most, bold, counted, paragraphs, placed, plain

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


def report_card(report: Report, number: int = 0) -> Card:
    page = paginate(report.fights, number)
    tally = [counted(len(report.fights), "fight"), counted(len(report.table), "fighter")]
    tally += [counted(report.no_shows, "no-show")] if report.no_shows else []
    tally += [f"{report.dropped} not fought"] if report.dropped else []
    best = [f"{bold(one.name)} · {counted(one.wins, 'win')}" for one in report.table[:PODIUM] if one.wins]
    news = at_most(PROMOTIONS_SHOWN, [f"🎖️ {bold(name)} is now {plain(rank)}" for name, rank in report.promotions])
    if upset := report.upset:
        news.append(f"😮 Biggest upset: {_result(upset)}, from {counted(upset.handicap, 'point')} behind")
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


def _result(fight: Fought) -> str:
    if fight.drawn:
        return f"{plain(fight.winner.name)} drew with {plain(fight.loser.name)}"
    return f"{bold(fight.winner.name)} beat {plain(fight.loser.name)}"
