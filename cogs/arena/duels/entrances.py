"""How fighters are introduced, and how a winner takes the applause. Each comes with a portrait for each section."""

from bot.arena.rules.payout import Result
from bot.arena.rules.view import FighterView, FightView
from bot.matches.game import is_computer
from bot.matches.presenter import Snapshot
from cogs.arena.duels.scoreboard import team_mark
from cogs.arena.rulesets.describe import SCORE_LEGEND, standing_text, stat_lines
from cogs.core.cards import Picture
from cogs.core.text import bold, counted, paragraphs, plain


def portrait(name: str, png: bytes | None) -> Picture | None:
    return Picture(png, f"Portrait of {name}") if png else None


def introductions(match: Snapshot[FightView]) -> tuple[str, list[Picture | None]]:
    view, sections = match.view, []
    faces: list[Picture | None] = []
    for figure in sorted(view.figures, key=lambda figure: figure.side):
        notes = [standing_text(view.rules, figure.stats.class_key, figure.stats.rank_points)]
        notes.append(counted(figure.spec_count, "spec"))
        if is_computer(figure.player):
            notes.append("hard" if view.terms.hard else "easy")
        if figure.banner:
            notes.append(f"for {plain(figure.banner.name)}")
        name = f"{team_mark(view, figure)}{'👑 ' if figure.titled else ''}{bold(figure.stats.name)}"
        heading = f"{name}\n-# {' · '.join(notes)}" + _spoken(figure.entrance)
        stats = "\n".join(stat_lines(view.rules, figure.stats))
        face = _face(match, figure)
        # Beside a portrait, the stats would be too narrow for a phone. A group has no components to spare for that.
        apart = face and not view.terms.is_group
        sections += [heading, stats] if apart else [f"{heading}\n{stats}"]
        faces += [face, None] if apart else [face]
    return paragraphs(*sections) + f"\n-# {SCORE_LEGEND}", faces


def victory_speeches(match: Snapshot[FightView]) -> tuple[list[str], list[Picture | None]]:
    view = match.view
    winners = [figure for figure in view.figures if view.outcomes[figure.seat].result is Result.WIN]
    styled = [figure for figure in winners if figure.victory or _face(match, figure)]
    words = [
        f"-# {standing_text(view.rules, one.stats.class_key, one.stats.rank_points)}{_spoken(one.victory)}"
        for one in styled
    ]
    return words, [_face(match, figure) for figure in styled]


def _face(match: Snapshot[FightView], figure: FighterView) -> Picture | None:
    return portrait(figure.stats.name, match.portraits.get(figure.seat))


def _spoken(line: str) -> str:
    return line and f"\n🎭 *{plain(line)}*"
