"""How a replay looks: a summary with the chart, and then a card for each round."""

from dataclasses import replace

from discord import ButtonStyle

from bot.arena.duels.replays import Replay
from bot.arena.rules.payout import Result
from bot.arena.rules.state import EndingKind
from bot.arena.rules.view import FighterView
from bot.core.drawing.palette import marker_for
from cogs.arena.duels.narration import narrate
from cogs.arena.duels.scoreboard import billing
from cogs.arena.rulesets.describe import standing_text
from cogs.core.cards import Card, Colour, Picture
from cogs.core.controls import address, button
from cogs.core.text import ago, bar, bold, counted, listed, paragraphs, signed
from cogs.matches.archive import export_button, verify_button

SHOW_ROUND = "replay.round"
SHOW_SUMMARY = "replay.summary"
_HOW = {
    EndingKind.KNOCKOUT: " by a knockout",
    EndingKind.DOUBLE_KNOCKOUT: " in a double knockout",
    EndingKind.FORFEIT: " by forfeit",
}


def summary_card(replay: Replay, chart: bytes | None) -> Card:
    view, ref, last = replay.view, replay.ref, len(replay.rounds)
    key = [
        f"{_named(figure)} · {max(figure.hp, 0)}/{figure.stats.hp} hp\n"
        f"-# {standing_text(view.rules, figure.stats.class_key, figure.stats.rank_points)}"
        for figure in view.figures
    ]
    kind = "Group fight" if view.terms.is_group else "Ranked" if view.ranked else "Sparring"
    when = f"-# {kind} · {ago(replay.ended_at)}"
    rounds = [button("Round 1", address(SHOW_ROUND, ref.id, 1), ButtonStyle.primary)] if last else []
    if last > 1:
        rounds.append(button("Last round", address(SHOW_ROUND, ref.id, last)))
    return Card(
        paragraphs(f"{_outcome(replay)}\n{when}", "\n".join(key)),
        billing(view),
        Colour.INFO,
        rows=[rounds, [export_button(ref), verify_button(ref)]],
        picture=Picture(chart, _chart_in_words(replay)) if chart else None,
    )


def round_card(replay: Replay, number: int) -> Card:
    """Rounds count from 1."""
    view, ref, last = replay.view, replay.ref, len(replay.rounds)
    story = narrate(replace(view, story=replay.rounds[number - 1]))
    health = "\n".join(
        _health(figure, *replay.hit_points[figure.seat][number - 1 : number + 1]) for figure in view.figures
    )
    row = [
        button("Previous", address(SHOW_ROUND, ref.id, number - 1), enabled=number > 1),
        button("Next", address(SHOW_ROUND, ref.id, number + 1), ButtonStyle.primary, enabled=number < last),
        button("Summary", address(SHOW_SUMMARY, ref.id)),
    ]
    text = paragraphs(story, health, _outcome(replay) if number == last else "")
    return Card(text, billing(view), Colour.INFO, f"Round {number} of {last}", [row])


def _named(figure: FighterView) -> str:
    return f"{marker_for(figure.seat).emoji} {bold(figure.stats.name)}"


def _health(figure: FighterView, before: int, after: int) -> str:
    change = f" ({signed(after - before)})" if after != before else ""
    return f"{_named(figure)}\n{bar(after, figure.stats.hp)} **{max(after, 0)}**/{figure.stats.hp}{change}"


def _outcome(replay: Replay) -> str:
    view = replay.view
    assert view.ending
    when = f"after {counted(len(replay.rounds), 'round')}" if replay.rounds else "before the first round"
    if not view.outcomes:
        return f"{'Cancelled' if view.ending.how is EndingKind.CALLED_OFF else 'Abandoned'} {when}."
    winners = [bold(one.stats.name) for one in view.figures if view.outcomes[one.seat].result is Result.WIN]
    return f"🏆 {listed(winners)} won{_HOW.get(view.ending.how, '')} {when}." if winners else f"A draw {when}."


def _chart_in_words(replay: Replay) -> str:
    lines = [
        f"{figure.stats.name} ({marker_for(figure.seat).name}) goes from {line[0]} to {max(line[-1], 0)}."
        for figure, line in zip(replay.view.figures, replay.hit_points, strict=True)
    ]
    return " ".join([f"A line chart of hit points over {counted(len(replay.rounds), 'round')}.", *lines])
