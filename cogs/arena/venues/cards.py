"""The private answers to signing up for a night or a tournament."""

from bot.arena.nights.rules import NightPhase, Pairing
from bot.arena.nights.service import NightView
from bot.arena.tournaments.rules import Entry, Tournament
from cogs.arena.routes import FIGHT_NOW
from cogs.core.cards import Card
from cogs.core.controls import button
from cogs.core.text import bold, countdown


def on_the_list(pairing: Pairing | None, night: NightView) -> Card:
    if pairing is None:
        text = "You are looking for an opponent. I will pair you with someone near your rank"
        if night.phase is NightPhase.GATHERING:
            text += f" once the night opens {countdown(night.opens_at)}."
        else:
            text += ", and ping you."
    elif pairing.number:
        text = f"{bold(pairing.title)} is fight **{pairing.number}**. I will ping you when a ring is free."
    else:
        text = f"{bold(pairing.title)} gets its number when the night opens {countdown(night.opens_at)}."
    return Card(text, rows=[[] if pairing else [button("Spar while you wait", FIGHT_NOW)]])


def entered(tournament: Tournament, entry: Entry) -> Card:
    if tournament.bracket:
        return Card(f"{bold(tournament.charter.name)} has started. I will ping you for each match.")
    start = f"{bold(tournament.charter.name)} starts {countdown(tournament.starts_at)}"
    fee = tournament.charter.fee
    cost = f"Each match costs {fee} gp." if tournament.charter.fee_per_match else f"You have paid the fee of {fee} gp."
    if entry.checked_in:
        return Card(f"{bold(entry.name)} is checked in. {cost} {start}.")
    return Card(f"{bold(entry.name)} is entered. {cost} {start}, and I will ping you to check in before that.")
