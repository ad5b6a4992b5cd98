"""The last board of a duel: who won and what it paid, or why it was cancelled."""

from discord import ButtonStyle

from bot.arena.rules.payout import Result
from bot.arena.rules.state import CompetitionKind, Ending, EndingKind
from bot.arena.rules.view import FighterView, FightView
from bot.matches.game import is_computer
from bot.matches.presenter import Snapshot
from cogs.arena.duels.narration import narrate
from cogs.arena.duels.scoreboard import billing, health, victory_speeches, winnings
from cogs.arena.routes import BRACKET, FIGHT_NOW, IMPROVE, PAIR_ME, REPLAY, SHOP, VOTE
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import address, button
from cogs.core.text import bold, counted, listed, paragraphs, plain, signed
from cogs.matches.play import control_id, dice_proof


def result_card(match: Snapshot[FightView]) -> Card:
    view = match.view
    assert view.ending
    winners = [plain(fighter.stats.name) for fighter in view.fighters if fighter.side in view.ending.sides]
    drawn = len(view.ending.sides) > 1
    title = "A draw" if drawn else f"🏆 {listed(winners)} {'wins' if len(winners) == 1 else 'win'}"
    rewards = "" if view.occasion else "Sparring pays nothing."
    if view.ranked:
        rewards = "\n".join(filter(None, [*(_reward(view, fighter) for fighter in view.fighters), _title_news(view)]))
    speeches, portraits = victory_speeches(match)
    votes = _vote_buttons(match)
    vote_note = ""
    if votes:
        needed, purse = view.rules.limits.roleplay_votes, view.rules.economy.roleplay_award[0]
        vote_note = f"-# Well played? {counted(needed, 'vote')} from the audience earn {purse} gp."
    verdict = _verdict(view, view.ending, drawn)
    text = paragraphs(*speeches, narrate(view), health(view), verdict, rewards, winnings(view), vote_note)
    reward_buttons = [
        button("Spend points", address(IMPROVE, fighter.fighter_id), ButtonStyle.success)
        for fighter in view.fighters
        if view.outcomes[fighter.seat].points
    ]
    if view.ranked:
        reward_buttons.append(button("Shop", SHOP))
    rows = [_next_buttons(match), reward_buttons, votes]
    return Card(text, title, Colour.DONE, dice_proof(match), rows, thumbnails=portraits)


def cancelled_card(match: Snapshot[FightView]) -> Card:
    """Also for a challenge that has gone on a night's list."""
    view, ending = match.view, match.view.ending
    assert ending
    if ending.how is EndingKind.LISTED:
        text = f"**{billing(view)}** is fight **{ending.number}** on tonight's list.\n-# I will call you to a ring."
        return Card(text, colour=Colour.CALL)
    text = paragraphs(f"{_why_cancelled(view, ending)} {_consequence(view, ending)}".strip(), winnings(view))
    if view.round:
        return Card(text, "", Colour.PAST, dice_proof(match))
    next_button = _competition_button(view) or button("Spar the computer", FIGHT_NOW)
    return Card(text, colour=Colour.PAST, rows=[[next_button]])


def _why_cancelled(view: FightView, ending: Ending) -> str:
    names = {fighter.player: bold(fighter.stats.name) for fighter in view.fighters}
    if ending.how is EndingKind.CALLED_OFF:
        what = "The challenge" if len(names) == 1 else f"**{billing(view)}**"
        return f"{what} is off. {plain(ending.reason)}"
    if ending.how is EndingKind.ABANDONED:
        return f"Nobody moved for {counted(view.rules.limits.lapses, 'round')}, so the fight is off."
    if ending.how is EndingKind.WITHDRAWN:
        return f"{names[ending.by]} called it off." if ending.by in names else "The challenge was declined."
    if len(view.fighters) == view.terms.seats:
        return f"{listed([names[one.player] for one in view.fighters if not one.ready])} did not press Ready in time."
    if view.terms.is_group:
        return "The group fight did not start in time."
    return f"Nobody accepted the challenge of {bold(view.fighters[0].stats.name)} in time."


def _consequence(view: FightView, ending: Ending) -> str:
    if not view.in_tournament:
        if view.payments:
            return "The fees are refunded."
        return "" if view.round else "It cost nothing."
    if ending.how is EndingKind.CALLED_OFF:
        return ""
    one_was_ready = ending.how is EndingKind.EXPIRED and any(one.ready for one in view.fighters)
    return "That is a walkover." if one_was_ready or ending.how is EndingKind.WITHDRAWN else "Neither wins the match."


def _competition_button(view: FightView) -> Control | None:
    if view.occasion is None:
        return None
    if view.occasion.kind is CompetitionKind.NIGHT:
        return button("Pair me again", PAIR_ME, ButtonStyle.primary)
    return button("Bracket", address(BRACKET, view.occasion.id), ButtonStyle.primary)


def _next_buttons(match: Snapshot[FightView]) -> list[Control]:
    view = match.view
    row = [
        _competition_button(view) or button("Rematch", control_id(match, "rematch"), ButtonStyle.primary),
        button("Replay", address(REPLAY, match.ref.id)),
    ]
    won_against_easy = not view.terms.hard and any(
        is_computer(fighter.player) and view.outcomes[fighter.seat].result is Result.LOSS for fighter in view.fighters
    )
    return [*row, button("Try it on hard", control_id(match, "rematch", "hard"))] if won_against_easy else row


def _vote_buttons(match: Snapshot[FightView]) -> list[Control]:
    view = match.view
    if not (view.occasion and view.occasion.audience_votes) or view.is_early_forfeit:
        return []
    posed = [fighter for fighter in view.fighters if fighter.has_posed]
    return [button(f"Vote for {one.stats.name}", address(VOTE, match.ref.id, one.seat), emoji="🎭") for one in posed]


def _verdict(view: FightView, ending: Ending, drawn: bool) -> str:
    if ending.how is EndingKind.DOUBLE_KNOCKOUT:
        who = "All" if view.terms.is_group else "Both"
        return f"{who} are down, and equally far." if drawn else f"{who} are down, so the less hurt wins."
    if ending.how is EndingKind.OUT_OF_ROUNDS:
        shares = "their shares of hit points are equal" if drawn else "the larger share of hit points wins"
        return f"After {view.round} rounds, {shares}."
    if view.fee and view.is_early_forfeit:
        return f"A forfeit before round {view.rules.economy.purse_from_round} only returns the winner's fee."
    return ""


def _title_news(view: FightView) -> str:
    holder = next((fighter for fighter in view.fighters if fighter.titled), None)
    if holder is None or view.terms.is_group:
        return ""
    if view.outcomes[holder.seat].result is Result.LOSS:
        return f"👑 {bold(view.fighters[1 - holder.seat].stats.name)} takes the title!"
    return f"👑 {bold(holder.stats.name)} keeps the title."


def _reward(view: FightView, fighter: FighterView) -> str:
    rules, before, points = view.rules, fighter.stats.rank_points, view.outcomes[fighter.seat].points
    paid = [payment for payment in view.payments if payment.seat == fighter.seat]
    net = sum(payment.gold for payment in paid if not payment.sponsored)
    gains = [
        f"{signed(net) if net else 0} gp" if paid else "",
        f"**{counted(points, 'bonus point')}**" if points else "",
    ]
    sums = [f"{payment.reason} {signed(payment.gold)}" for payment in paid if not payment.sponsored]
    notes = sums if len(sums) > 1 else []
    if fighter.banner and any(payment.sponsored for payment in paid):
        notes.append(f"fee paid by {plain(fighter.banner.name)}")
    if paid and fighter.gold + net < 0:
        notes.append(f"owes the Arena {-fighter.gold - net} gp")
    elif paid and fighter.gold < 0:
        notes.append("debt repaid")
    notes += [f"{plain(rules.specs[key].name)} used up" for key in fighter.items_used]
    if not (any(gains) or notes):
        return ""
    line = f"{bold(fighter.stats.name)}: {', '.join(filter(None, gains)) or 'no points'}"
    if rules.rank(before + points) > rules.rank(before):
        line += f"\n🎖️ Promoted to {bold(rules.rank_name(before + points))}!"
    return line + ("\n-# " + " · ".join(notes) if notes else "")
