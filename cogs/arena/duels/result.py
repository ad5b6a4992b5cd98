"""The last board of a fight: who won and what it paid, or why it came to nothing."""

from discord import ButtonStyle

from bot.arena.rules.payout import Result
from bot.arena.rules.state import CompetitionKind, Ending, EndingKind
from bot.arena.rules.view import FighterView, FightView
from bot.matches.game import is_computer
from bot.matches.presenter import Snapshot
from cogs.arena.duels.bet_pool import winnings
from cogs.arena.duels.entrances import victory_speeches
from cogs.arena.duels.narration import narrate
from cogs.arena.duels.scoreboard import billing, health
from cogs.arena.routes import BRACKET, FIGHT_NOW, IMPROVE, PAIR_ME, REPLAY, SHOP, VOTE
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import address, button
from cogs.core.text import bold, counted, listed, paragraphs, plain, signed
from cogs.matches.play import control_id, dice_proof


def decided(match: Snapshot[FightView]) -> Card:
    view = match.view
    assert view.ending
    best = [plain(figure.stats.name) for figure in view.figures if figure.side in view.ending.sides]
    drawn = len(view.ending.sides) > 1
    title = "A draw" if drawn else f"🏆 {listed(best)} {'wins' if len(best) == 1 else 'win'}"
    rewards = "" if view.occasion else "Sparring pays nothing."
    if view.ranked:
        rewards = "\n".join(filter(None, [*(_reward(view, figure) for figure in view.figures), _title_news(view)]))
    words, faces = victory_speeches(match)
    votes = _vote_buttons(match)
    purse = view.rules.economy.roleplay_award[0]
    text = paragraphs(
        *words,
        narrate(view),
        health(view),
        _verdict(view, view.ending, drawn),
        rewards,
        winnings(view),
        f"-# Well played? {counted(view.rules.limits.roleplay_votes, 'vote')} from the audience earn {purse} gp."
        if votes
        else "",
    )
    spoils = [
        button("Spend points", address(IMPROVE, figure.fighter_id), ButtonStyle.success)
        for figure in view.figures
        if view.outcomes[figure.seat].points
    ]
    if view.ranked:
        spoils.append(button("Shop", SHOP))
    return Card(text, title, Colour.DONE, dice_proof(match), [_ways_on(match), spoils, votes], thumbnails=faces)


def undecided(match: Snapshot[FightView]) -> Card:
    view, ending = match.view, match.view.ending
    assert ending
    if ending.how is EndingKind.LISTED:
        text = f"**{billing(view)}** is fight **{ending.number}** on tonight's list.\n-# I will call you to a ring."
        return Card(text, colour=Colour.CALL)
    cost = "The fees are refunded." if view.payments else "" if view.round else "It cost nothing."
    if view.occasion and view.occasion.kind is CompetitionKind.TOURNAMENT:
        came = ending.how is EndingKind.WITHDRAWN or (
            ending.how is EndingKind.EXPIRED and any(one.ready for one in view.figures)
        )
        cost = (
            "" if ending.how is EndingKind.CALLED_OFF else "That is a walkover." if came else "Neither wins the match."
        )
    text = paragraphs(f"{_why_not(view, ending)} {cost}".strip(), winnings(view))
    if view.round:
        return Card(text, "", Colour.PAST, dice_proof(match))
    way_on = _back_to_the_occasion(view) or button("Spar the computer", FIGHT_NOW)
    return Card(text, colour=Colour.PAST, rows=[[way_on]])


def _why_not(view: FightView, ending: Ending) -> str:
    names = {figure.player: bold(figure.stats.name) for figure in view.figures}
    if ending.how is EndingKind.CALLED_OFF:
        return f"{'The challenge' if len(names) == 1 else f'**{billing(view)}**'} is off. {plain(ending.reason)}"
    if ending.how is EndingKind.ABANDONED:
        return f"Nobody moved for {counted(view.rules.limits.lapses, 'round')}, so the fight is off."
    if ending.how is EndingKind.WITHDRAWN:
        return f"{names[ending.by]} called it off." if ending.by in names else "The challenge was declined."
    if len(view.figures) == view.terms.seats:
        return f"{listed([names[one.player] for one in view.figures if not one.ready])} did not press Ready in time."
    if view.terms.is_group:
        return "The group fight did not start in time."
    return f"Nobody accepted the challenge of {bold(view.figures[0].stats.name)} in time."


def _back_to_the_occasion(view: FightView) -> Control | None:
    if view.occasion is None:
        return None
    if view.occasion.kind is CompetitionKind.NIGHT:
        return button("Pair me again", PAIR_ME, ButtonStyle.primary)
    return button("Bracket", address(BRACKET, view.occasion.id), ButtonStyle.primary)


def _ways_on(match: Snapshot[FightView]) -> list[Control]:
    view = match.view
    row = [
        _back_to_the_occasion(view) or button("Rematch", control_id(match, "rematch"), ButtonStyle.primary),
        button("Replay", address(REPLAY, match.ref.id)),
    ]
    won_against_easy = not view.terms.hard and any(
        is_computer(figure.player) and view.outcomes[figure.seat].result is Result.LOSS for figure in view.figures
    )
    return [*row, button("Try it on hard", control_id(match, "rematch", "hard"))] if won_against_easy else row


def _vote_buttons(match: Snapshot[FightView]) -> list[Control]:
    view = match.view
    if not (view.occasion and view.occasion.audience_votes) or _is_early_forfeit(view):
        return []
    posers = [figure for figure in view.figures if figure.has_posed]
    return [button(f"Vote for {one.stats.name}", address(VOTE, match.ref.id, one.seat), emoji="🎭") for one in posers]


def _is_early_forfeit(view: FightView) -> bool:
    return bool(
        view.ending and view.ending.how is EndingKind.FORFEIT and view.round < view.rules.economy.purse_from_round
    )


def _verdict(view: FightView, ending: Ending, drawn: bool) -> str:
    if ending.how is EndingKind.DOUBLE_KNOCKOUT:
        return f"{'All' if view.terms.is_group else 'Both'} are down, " + (
            "and equally far." if drawn else "so the less hurt wins."
        )
    if ending.how is EndingKind.OUT_OF_ROUNDS:
        shares = "their shares of hit points are equal" if drawn else "the larger share of hit points wins"
        return f"After {view.round} rounds, {shares}."
    if view.fee and _is_early_forfeit(view):
        return f"A forfeit before round {view.rules.economy.purse_from_round} only returns the winner's fee."
    return ""


def _title_news(view: FightView) -> str:
    holder = next((figure for figure in view.figures if figure.titled), None)
    if holder is None or view.terms.is_group:
        return ""
    if view.outcomes[holder.seat].result is Result.LOSS:
        return f"👑 {bold(view.figures[1 - holder.seat].stats.name)} takes the title!"
    return f"👑 {bold(holder.stats.name)} keeps the title."


def _reward(view: FightView, figure: FighterView) -> str:
    rules, before, points = view.rules, figure.stats.rank_points, view.outcomes[figure.seat].points
    paid = [payment for payment in view.payments if payment.seat == figure.seat]
    net = sum(payment.gold for payment in paid if not payment.sponsored)
    gains = [
        f"{signed(net) if net else 0} gp" if paid else "",
        f"**{counted(points, 'bonus point')}**" if points else "",
    ]
    sums = [f"{payment.reason} {signed(payment.gold)}" for payment in paid if not payment.sponsored]
    notes = sums if len(sums) > 1 else []
    if figure.banner and any(payment.sponsored for payment in paid):
        notes.append(f"fee paid by {plain(figure.banner.name)}")
    if paid and figure.gold + net < 0:
        notes.append(f"owes the Arena {-figure.gold - net} gp")
    elif paid and figure.gold < 0:
        notes.append("debt repaid")
    notes += [f"{plain(rules.specs[key].name)} used up" for key in figure.items_used]
    if not (any(gains) or notes):
        return ""
    line = f"{bold(figure.stats.name)}: {', '.join(filter(None, gains)) or 'no points'}"
    if rules.rank(before + points) > rules.rank(before):
        line += f"\n🎖️ Promoted to {bold(rules.rank_name(before + points))}!"
    return line + ("\n-# " + " · ".join(notes) if notes else "")
