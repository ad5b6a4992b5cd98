"""The boards before a fight: the challenge, a group that is forming, the announcement and the bets."""

from discord import ButtonStyle

from bot.arena.rules.actions import Unranked
from bot.arena.rules.seating import MIN_GROUP_SIZE
from bot.arena.rules.state import CompetitionKind, Terms
from bot.arena.rules.view import FighterView, FightView
from bot.matches.presenter import Snapshot
from cogs.arena.duels.bet_pool import bet_buttons, odds
from cogs.arena.duels.entrances import introductions
from cogs.arena.duels.scoreboard import TEAMS, billing, members_among
from cogs.arena.rulesets.describe import standing_text
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button
from cogs.core.text import bold, counted, listed, paragraphs, plain
from cogs.matches.play import control_id, dice_proof


def headline(view: FightView) -> str:
    return f"{view.occasion.label}: {billing(view)}" if view.occasion else billing(view)


def challenge(match: Snapshot[FightView], deadline: str) -> Card:
    view = match.view
    text = paragraphs(
        f"{_presented(view, view.figures[0])}, challenges {'you' if view.invited else 'anyone'}.",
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


def gathering(match: Snapshot[FightView], deadline: str) -> Card:
    view, terms = match.view, match.view.terms
    leave = button("Leave", control_id(match, "cancel"))
    if terms.teams:
        sections, joins, size = [], [], terms.seats // terms.teams
        for side, (emoji, name) in enumerate(TEAMS[: terms.teams]):
            team = [_presented(view, figure) for figure in view.figures if figure.side == side]
            sections.append("\n".join([f"{emoji} **{name}** · {len(team)} of {size}", *team]))
            id_ = control_id(match, "accept", side)
            joins.append(button(f"Join {name}", id_, ButtonStyle.success, emoji=emoji, enabled=len(team) < size))
        rows, when = [joins, [leave]], "It starts when the teams are full."
    else:
        sections = ["\n".join(_presented(view, figure) for figure in view.figures)]
        start = button("Start", control_id(match, "start"), enabled=len(view.figures) >= MIN_GROUP_SIZE)
        rows = [[button("Join", control_id(match, "accept"), ButtonStyle.success), start, leave]]
        when = f"{plain(view.figures[0].stats.name)} can start it with {MIN_GROUP_SIZE} to {terms.seats} fighters."
    text = paragraphs(*sections, _terms(view), f"-# {when} Expires {deadline}.")
    return Card(text, billing(view), Colour.CALL, rows=rows)


def announcement(match: Snapshot[FightView], deadline: str) -> Card:
    view = match.view
    waiting = [figure for figure in view.figures if not figure.ready]
    introduced, faces = introductions(match)
    leave, note = button("Cancel", control_id(match, "cancel")), f"Until then, cancelling is free. Expires {deadline}."
    if view.occasion and view.occasion.kind is CompetitionKind.TOURNAMENT:
        leave, note = button("Concede", address("duel.quit", match.ref.id)), f"It is a walkover {deadline}."
    text = paragraphs(
        introduced,
        _terms(view),
        odds(view),
        f"Waiting for {listed([bold(figure.stats.name) for figure in waiting])}.\n-# {note}",
    )
    rows = [[button("Ready", control_id(match, "ready"), ButtonStyle.success), leave], bet_buttons(match)]
    return Card(text, headline(view), Colour.CALL, dice_proof(match), rows, members_among(waiting), thumbnails=faces)


def betting(match: Snapshot[FightView], deadline: str) -> Card:
    text = paragraphs(odds(match.view) or "No bets yet.", f"-# Both are ready. The fight starts {deadline}.")
    return Card(text, f"Last bets: {billing(match.view)}", Colour.CALL, rows=[bet_buttons(match)])


def conditions(terms: Terms, roleplay_round: int) -> str:
    applying = {
        "start at melee": terms.start_at_melee,
        "no specs": terms.no_specs,
        f"levelled to the {'lowest' if terms.is_group else 'lower'} fighter's points": terms.levelled,
        "classic (count your own missiles and spell points)": terms.classic,
        f"roleplay pace ({roleplay_round} s a round)": terms.roleplay_pace,
    }
    named = [name for name, applies in applying.items() if applies]
    return f"Conditions: {', '.join(named)}." if named else ""


def _presented(view: FightView, figure: FighterView) -> str:
    return f"{bold(figure.stats.name)}, {standing_text(view.rules, figure.stats.class_key, figure.stats.rank_points)}"


def _terms(view: FightView) -> str:
    lines = [_stakes(view), *(_fee_note(view, figure) for figure in view.figures)]
    if view.ranked and not view.terms.is_group and any(figure.titled for figure in view.figures):
        lines.append("👑 **The title is at stake.**")
    return "\n".join(filter(None, [*lines, conditions(view.terms, view.rules.timers.roleplay_round)]))


def _stakes(view: FightView) -> str:
    limits = view.rules.limits
    had = f"{counted(limits.ranked_fights, 'ranked fight')} in {limits.ranked_hours} hours"
    why = {
        None: "",
        Unranked.NO_NIGHT: " Here, only fights on an arena night are ranked.",
        Unranked.MET_TOO_OFTEN: f" {'Two of you' if view.terms.is_group else 'You two'} have had your {had}.",
        Unranked.RANKS_APART: " The ranks are far apart, so it is levelled.",
    }[view.unranked]
    if view.occasion and view.occasion.kind is CompetitionKind.TOURNAMENT:
        return f"**Tournament match**: {'a knockout earns' if view.ranked else 'it earns no'} bonus points.{why}"
    if not view.ranked:
        return f"**Sparring**: nothing is won, lost or used up.{why}"
    if view.terms.is_group:
        return f"**For stakes**: {view.fee} gp each, and the winners share it all."
    return f"**Ranked**: {view.fee} gp to enter, {view.rules.economy.purse} gp to the winner."


def _fee_note(view: FightView, figure: FighterView) -> str:
    name, banner = plain(figure.stats.name), figure.banner
    if not view.fee:
        return ""
    if banner and banner.pays:
        return f"{plain(banner.name)} pays the fee of {name}, for {banner.tithe}% of a purse."
    if figure.gold < view.fee:
        return f"{name} will borrow {min(view.fee, view.fee - figure.gold)} gp for the fee."
    return f"{plain(banner.name)} is short, so {name} pays the fee and owes no tithe." if banner else ""
