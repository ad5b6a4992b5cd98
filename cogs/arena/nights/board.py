"""A night's live message: the rings, the fight list, and who is looking for an opponent."""

from discord import ButtonStyle

from bot.arena.nights.rules import Pairing
from bot.arena.nights.view import Hour, NightView
from bot.arena.rules.state import Phase, Terms
from bot.arena.venues.rings import RingView
from cogs.arena.duels.lobby import conditions
from cogs.arena.nights.report import TURN_REPORT
from cogs.arena.routes import CHOOSE_BET, PAIR_ME
from cogs.arena.standings import TURN_PAGE
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import address, button
from cogs.core.text import at_most, clock_time, countdown, paragraphs, plain

JOIN, LEAVE, PING_ME = "night.join", "night.leave", "night.ping"
RINGS_SHOWN, FIGHTS_SHOWN, SEEKERS_SHOWN = 8, 12, 12
_RING_STATES = {Phase.ANNOUNCED: "called", Phase.BETTING: "last bets", Phase.FIGHTING: "fighting", Phase.OVER: "over"}


def night_board(night: NightView) -> Card:
    if night.hour is Hour.OVER:
        report = [button("Report", address(TURN_REPORT, night.id, 0))] if night.fights.announced else []
        return Card("The night is over.", "Arena night", Colour.PAST, rows=[report + ping_button(night.has_role)])
    fights, takes_names = night.fights, night.hour in (Hour.GATHERING, Hour.OPEN)
    listed = [_listing(pairing) for pairing in fights.waiting + fights.early]
    seekers = [
        f"{plain(seeker.contender.name)} · {plain(night.rules.rank_name(seeker.contender.rank_points))}"
        for seeker in fights.seekers
    ]
    laid_down = conditions(fights.conditions.on(Terms()), night.rules.timers.roleplay_round)
    text = paragraphs(
        "\n".join(filter(None, [_state(night), laid_down])),
        rings_text(night.rings),
        _section("Fight list", at_most(FIGHTS_SHOWN, listed)),
        _section("Looking for an opponent", at_most(SEEKERS_SHOWN, seekers)),
    )
    rows = [
        [
            button("Join", JOIN, ButtonStyle.success, enabled=takes_names),
            button("Pair me now", PAIR_ME, ButtonStyle.primary, enabled=takes_names),
            button("Leave", LEAVE),
        ],
        [button("Bet", CHOOSE_BET), button("Standings", address(TURN_PAGE, "night", 0)), *ping_button(night.has_role)],
    ]
    footer = "Join waits a minute for the nearest in rank. To choose your opponent, use /arena challenge."
    return Card(text, "⚔️ Arena night", Colour.CALL, footer if takes_names else "", rows)


def ping_button(has_role: bool) -> list[Control]:
    return [button("Ping me", PING_ME, emoji="🔔")] if has_role else []


def rings_text(rings: list[RingView]) -> str:
    lines = [
        f"{plain(' vs '.join(ring.names))}\n"
        f"-# {f'<#{ring.thread_id}>' if ring.thread_id else f'Ring {ring.number}'} · {ring.label} · "
        + _RING_STATES[ring.phase]
        for ring in rings
    ]
    return _section("In the rings", at_most(RINGS_SHOWN, lines))


def _state(night: NightView) -> str:
    if night.hour is Hour.GATHERING:
        return f"The call for fights is {countdown(night.opens_at)}. You can join already."
    if night.hour is Hour.CLOSING:
        return "Time is up. The report follows the last fight."
    if night.hour is Hour.LAST_CALL:
        return f"No more fights are called. The night ends {countdown(night.ends_at)}."
    return f"Fights are called until {clock_time(night.last_call)}."


def _listing(pairing: Pairing) -> str:
    return f"{f'`{pairing.number}`' if pairing.number else '⏳'} {plain(pairing.billing)}" + (
        "\n-# Called, once both are free" if pairing.summoned else ""
    )


def _section(heading: str, lines: list[str]) -> str:
    return "\n".join([f"**{heading}**", *lines]) if lines else ""
