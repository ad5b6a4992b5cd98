"""Who is in a fight, and how they are doing."""

from itertools import combinations

from bot.arena.rules.state import Range
from bot.arena.rules.view import FighterView, FightView
from bot.matches.game import is_computer
from cogs.core.text import at_most, bar, bold, listed, plain

MAX_STATUSES = 4
TEAMS = (("🔴", "Red"), ("🔵", "Blue"), ("🟢", "Green"))


def billing(view: FightView) -> str:
    if view.terms.teams:
        return " vs ".join(name for _, name in TEAMS[: view.terms.teams])
    return "Free-for-all" if view.terms.is_group else " vs ".join(plain(one.stats.name) for one in view.figures)


def team_mark(view: FightView, figure: FighterView) -> str:
    return f"{TEAMS[figure.side][0]} " if view.terms.teams else ""


def members_among(figures: list[FighterView]) -> list[int]:
    return [figure.player for figure in figures if not is_computer(figure.player)]


def ranges(view: FightView) -> str:
    standing = [figure for figure in view.figures if figure.standing]
    pairs = [(one, other) for one, other in combinations(standing, 2) if one.side != other.side]
    close = [(one, other) for one, other in pairs if view.ranges[one.seat][other.seat] is Range.MELEE]
    if len(close) in (0, len(pairs)):
        return f"{Range.MELEE if close else Range.MISSILE} range"
    most_are_close = 2 * len(close) > len(pairs)
    usual, others = (
        (Range.MELEE, [pair for pair in pairs if pair not in close]) if most_are_close else (Range.MISSILE, close)
    )
    return f"{usual} range, but for " + listed([plain(f"{one.stats.name}–{other.stats.name}") for one, other in others])


def score(view: FightView) -> str:
    if view.terms.is_group:
        return " · ".join(f"{plain(one.stats.name)} **{one.hp}**" for one in view.figures if one.standing)
    ahead = sorted(view.figures, key=lambda figure: -figure.hp)
    leader = "even" if ahead[0].hp == ahead[1].hp else plain(ahead[0].stats.name)
    return f"Score: **{'/'.join(str(figure.hp).replace('-', '−') for figure in ahead)} {leader}**"


def health(view: FightView) -> str:
    bars = [
        f"{_mark(view, figure)}{team_mark(view, figure)}{bold(figure.stats.name)}\n"
        f"{bar(figure.hp, figure.stats.hp)} **{max(figure.hp, 0)}**/{figure.stats.hp}{_condition(view, figure)}"
        for figure in sorted(view.figures, key=lambda figure: figure.side)
    ]
    return "\n".join([score(view), *bars] if view.story and not view.terms.is_group else bars)


def _mark(view: FightView, figure: FighterView) -> str:
    if view.ending:
        return ""
    return "💀 " if not figure.standing else "✅ " if figure.has_chosen else "⏳ " if figure.can_move else "💫 "


def _condition(view: FightView, figure: FighterView) -> str:
    if view.ending or not figure.standing:
        return ""
    notes = [
        f"{plain(view.rules.statuses[lasting.status].name.lower())} to round {lasting.last_round}"
        for lasting in figure.lasting
        if not lasting.blocked
    ]
    notes = at_most(MAX_STATUSES, notes)
    if figure.recovering:
        notes.append("recovering")
    if figure.lapses:
        notes.append(f"lapsed {figure.lapses} of {view.rules.limits.lapses}")
    return "\n-# " + " · ".join(notes) if notes else ""
