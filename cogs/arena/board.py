"""The public board of a duel, from the challenge to the result."""

from discord import ButtonStyle

from bot.games.arena.actions import MoveKind, Unranked
from bot.games.arena.payout import Result
from bot.games.arena.state import Ending, How, Phase, Range
from bot.games.arena.view import FightView, Figure
from bot.games.game import is_computer
from bot.hosting.presenter import Snapshot
from cogs.arena.describe import signed, standing_text
from cogs.arena.fanfare import introductions, victory_speeches
from cogs.arena.narration import narrate
from cogs.arena.shortcuts import FIGHT_NOW, IMPROVE, REPLAY, SHOP
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import address, button
from cogs.core.play import control_id, dice_proof
from cogs.core.text import bar, bold, countdown, counted, listed, paragraphs, plain

Duel = Snapshot[FightView]
MOST_STATUSES = 4


class DuelFace:
    def board(self, match: Duel) -> Card:
        if match.deadline is None:
            return _result(match) if match.view.outcomes else _called_off(match)
        draw = {Phase.CHALLENGE: _challenge, Phase.ANNOUNCED: _announcement, Phase.FIGHTING: _round}
        return draw[match.view.phase](match, countdown(match.deadline))

    def keepsake(self, match: Duel) -> Card:
        view = match.view
        if view.phase is Phase.CHALLENGE:
            return Card(f"{bold(view.figures[0].stats.name)} made a challenge.", colour=Colour.PAST)
        if view.is_introducing:
            text, faces = introductions(match)
            return Card(text, billing(view), Colour.PAST, dice_proof(match), thumbnails=faces)
        return Card(f"{narrate(view)}\n{_score(view)}" if view.story else "The fight is on.", colour=Colour.PAST)


def _challenge(match: Duel, deadline: str) -> Card:
    view = match.view
    challenger = view.figures[0].stats
    whom = "you" if view.invited else "anyone"
    text = paragraphs(
        f"{bold(challenger.name)}, {standing_text(view.rules, challenger.class_key, challenger.rank_points)}, "
        f"challenges {whom}.",
        _terms(view),
        f"-# Expires {deadline}.",
    )
    answers = [button("Accept", control_id(match, "accept"), ButtonStyle.success)]
    if view.invited:
        answers.append(button("Decline", control_id(match, "decline")))
    answers.append(button("Cancel", control_id(match, "cancel")))
    alone = [] if view.invited else [button("Spar the computer instead", control_id(match, "spar_instead"))]
    pings = [view.invited] if view.invited else []
    return Card(text, "A challenge", Colour.CALL, rows=[answers, alone], pings=pings)


def _announcement(match: Duel, deadline: str) -> Card:
    view = match.view
    waiting = [figure for figure in view.figures if not figure.ready]
    introduced, faces = introductions(match)
    text = paragraphs(
        introduced,
        _terms(view),
        f"Waiting for {listed([bold(figure.stats.name) for figure in waiting])}.\n"
        f"-# Until then, cancelling is free. Expires {deadline}.",
    )
    row = [
        button("Ready", control_id(match, "ready"), ButtonStyle.success),
        button("Cancel", control_id(match, "cancel")),
    ]
    return Card(text, billing(view), Colour.CALL, dice_proof(match), [row], _members(waiting), thumbnails=faces)


def _round(match: Duel, deadline: str) -> Card:
    view, first = match.view, match.view.is_introducing
    call = f"**Round {view.round}** · {view.ranges[0][1]} range\n-# Choose in secret. Ends {deadline}."
    text, faces = introductions(match) if first else (paragraphs(narrate(view), _health(view)), [])
    # Someone who is watching the fight needs no ping every minute.
    opening = view.round == 1 and not first
    away = [one for one in view.figures if one.can_move and (opening or one.lapses or view.terms.roleplay_pace)]
    pings = _members([figure for figure in away if not figure.has_chosen])
    title = billing(view) if view.round == 1 else ""
    proof = dice_proof(match) if first else ""
    return Card(paragraphs(text, call), title, Colour.PLAY, proof, _moves(match), pings, thumbnails=faces)


def _moves(match: Duel) -> list[list[Control]]:
    view = match.view
    at_melee = view.ranges[0][1] is Range.MELEE
    members = [figure for figure in view.figures if not is_computer(figure.player)]

    def move(kind: MoveKind, style: ButtonStyle = ButtonStyle.secondary) -> Control:
        return button(kind.replace("_", " ").capitalize(), control_id(match, "move", kind), style)

    can_cast, has_specs = any(one.stats.spells for one in members), any(one.spec_count for one in members)
    return [
        [
            move(MoveKind.ATTACK, ButtonStyle.danger),
            button("Cast", control_id(match, "cast"), ButtonStyle.primary, enabled=can_cast),
            move(MoveKind.RETREAT if at_melee else MoveKind.ADVANCE, ButtonStyle.success),
        ],
        [
            button("Item", control_id(match, "item"), enabled=has_specs),
            move(MoveKind.PASS),
            button("Pose", control_id(match, "pose")),
            button("Status", control_id(match, "status")),
        ],
        [move(MoveKind.COUNT_MISSILES)] if view.terms.classic else [],
    ]


def _result(match: Duel) -> Card:
    view = match.view
    assert view.ending
    best = [plain(figure.stats.name) for figure in view.figures if figure.side in view.ending.sides]
    drawn = view.outcomes[0].result is Result.DRAW
    title = "A draw" if drawn else f"🏆 {listed(best)} {'wins' if len(best) == 1 else 'win'}"
    rewards = "\n".join(_reward(view, figure) for figure in view.figures) if view.ranked else "Sparring pays nothing."
    words, faces = victory_speeches(match)
    text = paragraphs(*words, narrate(view), _health(view), _verdict(view, view.ending, drawn), rewards)
    row = [
        button("Rematch", control_id(match, "rematch"), ButtonStyle.primary),
        button("Replay", address(REPLAY, match.ref.id)),
    ]
    won_against_easy = not view.terms.hard and any(
        is_computer(figure.player) and view.outcomes[figure.seat].result is Result.LOSS for figure in view.figures
    )
    if won_against_easy:
        row.append(button("Try it on hard", control_id(match, "rematch", "hard")))
    spoils = [
        button("Spend points", address(IMPROVE, figure.fighter_id), ButtonStyle.success)
        for figure in view.figures
        if view.outcomes[figure.seat].points
    ]
    if view.ranked:
        spoils.append(button("Shop", SHOP))
    return Card(text, title, Colour.DONE, dice_proof(match), [row, spoils], thumbnails=faces)


def _verdict(view: FightView, ending: Ending, drawn: bool) -> str:
    if ending.how is How.DOUBLE_KNOCKOUT:
        return "Both are down, " + ("and equally far." if drawn else "so the less hurt wins.")
    if ending.how is How.OUT_OF_ROUNDS:
        shares = "their shares of hit points are equal" if drawn else "the larger share of hit points wins"
        return f"After {view.round} rounds, {shares}."
    if ending.how is How.FORFEIT and view.ranked and view.round < view.rules.economy.purse_from_round:
        return f"A forfeit before round {view.rules.economy.purse_from_round} only returns the winner's fee."
    return ""


def _reward(view: FightView, figure: Figure) -> str:
    rules, before, points = view.rules, figure.stats.rank_points, view.outcomes[figure.seat].points
    paid = [payment for payment in view.payments if payment.seat == figure.seat]
    net = sum(payment.gold for payment in paid)
    line = f"{bold(figure.stats.name)}: {signed(net)} gp"
    if points:
        line += f", **{counted(points, 'bonus point')}**"
    if rules.rank(before + points) > rules.rank(before):
        line += f"\n🎖️ Promoted to {bold(rules.rank_name(before + points))}!"
    notes = [f"{payment.reason} {signed(payment.gold)}" for payment in paid]
    if figure.gold + net < 0:
        notes.append(f"owes the Arena {-figure.gold - net} gp")
    elif figure.gold < 0:
        notes.append("debt repaid")
    notes += [f"{plain(rules.specs[key].name)} used up" for key in figure.items_used]
    return line + ("\n-# " + " · ".join(notes) if len(notes) > 1 else "")


def _called_off(match: Duel) -> Card:
    view = match.view
    assert view.ending
    names = {figure.player: bold(figure.stats.name) for figure in view.figures}
    if view.ending.how is How.ABANDONED:
        text = f"Nobody moved for {counted(view.rules.limits.lapses, 'round')}, so the fight is off."
        return Card(text + (" The fees are refunded." if view.payments else ""), "", Colour.PAST, dice_proof(match))
    if view.ending.how is How.WITHDRAWN:
        text = f"{names[view.ending.by]} called it off." if view.ending.by in names else "The challenge was declined."
    elif len(view.figures) == 1:
        text = f"Nobody accepted the challenge of {bold(view.figures[0].stats.name)} in time."
    else:
        text = f"{listed([names[one.player] for one in view.figures if not one.ready])} did not press Ready in time."
    return Card(f"{text} It cost nothing.", colour=Colour.PAST, rows=[[button("Spar the computer", FIGHT_NOW)]])


def billing(view: FightView) -> str:
    return " vs ".join(plain(figure.stats.name) for figure in view.figures)


def _members(figures: list[Figure]) -> list[int]:
    return [figure.player for figure in figures if not is_computer(figure.player)]


def _terms(view: FightView) -> str:
    rules, terms = view.rules, view.terms
    fee, limits = rules.economy.entry_fee, rules.limits
    lines = [f"**Ranked**: {fee} gp to enter, {rules.economy.purse} gp to the winner."]
    if view.ranked:
        lines += [
            f"{plain(figure.stats.name)} will borrow {min(fee, fee - figure.gold)} gp for the fee."
            for figure in view.figures
            if figure.gold < fee
        ]
    else:
        why = {
            None: "",
            Unranked.NO_NIGHT: " Here, only fights on an arena night are ranked.",
            Unranked.MET_TOO_OFTEN: f" You two have had your {counted(limits.ranked_fights, 'ranked fight')}"
            f" in {limits.ranked_hours} hours.",
        }
        lines = [f"**Sparring**: nothing is won, lost or used up.{why[view.unranked]}"]
    conditions = {
        "start at melee": terms.start_at_melee,
        "no specs": terms.no_specs,
        "levelled to the lower fighter's points": terms.levelled,
        "classic (count your own missiles and spell points)": terms.classic,
        f"roleplay pace ({rules.timers.roleplay_round} s a round)": terms.roleplay_pace,
    }
    if named := [name for name, applies in conditions.items() if applies]:
        lines.append(f"Conditions: {', '.join(named)}.")
    return "\n".join(lines)


def _score(view: FightView) -> str:
    ahead = sorted(view.figures, key=lambda figure: -figure.hp)
    leader = "even" if ahead[0].hp == ahead[1].hp else plain(ahead[0].stats.name)
    return f"Score: **{'/'.join(str(figure.hp).replace('-', '−') for figure in ahead)} {leader}**"


def _health(view: FightView) -> str:
    bars = [
        f"{_mark(view, figure)}{bold(figure.stats.name)}\n"
        f"{bar(figure.hp, figure.stats.hp)} **{max(figure.hp, 0)}**/{figure.stats.hp}{_condition(view, figure)}"
        for figure in view.figures
    ]
    return "\n".join([_score(view), *bars] if view.story else bars)


def _mark(view: FightView, figure: Figure) -> str:
    return "" if view.ending else "✅ " if figure.has_chosen else "⏳ " if figure.can_move else "💫 "


def _condition(view: FightView, figure: Figure) -> str:
    if view.ending:
        return ""
    notes = [
        f"{plain(view.rules.statuses[lasting.status].name.lower())} to round {lasting.last_round}"
        for lasting in figure.lasting
        if not lasting.blocked
    ]
    if notes[MOST_STATUSES:]:
        notes[MOST_STATUSES:] = [f"{len(notes) - MOST_STATUSES} more"]
    if figure.recovering:
        notes.append("recovering")
    if figure.lapses:
        notes.append(f"lapsed {figure.lapses} of {view.rules.limits.lapses}")
    return "\n-# " + " · ".join(notes) if notes else ""
