"""The public board of a game of backgammon."""

from discord import ButtonStyle

from bot.games.backgammon.rules.game import LAPSES_TO_LOSE
from bot.games.backgammon.rules.notation import written
from bot.games.backgammon.rules.plays import dice_left, is_whole, plays
from bot.games.backgammon.rules.position import START, pips
from bot.games.backgammon.rules.state import Opening, Phase, Scored, Table, Terms
from bot.matches.presenter import Snapshot
from cogs.core.cards import Card, Colour, Picture
from cogs.core.controls import address, button
from cogs.core.text import bold, countdown, counted, listed, paragraphs, plain
from cogs.games.backgammon.controls import controls
from cogs.games.backgammon.story import DISCS, alt_text, checkers_of, places, roll_name, story
from cogs.matches.archive import export_button, verify_button
from cogs.matches.play import control_id, dice_proof

REMATCH = "backgammon.rematch"

_OPENINGS = {
    Opening.STARTER_ONLY: "**Opening roll:** it only picks the starter, who then rolls both dice.",
    Opening.MAY_REROLL: "**Opening roll:** the starter may play it, or roll again.",
}
_LAPSES = {Phase.DOUBLED: "Takes by itself", Phase.BEATEN: "Concedes by itself"}

Game = Snapshot[Table]


class BackgammonRenderer:
    def board(self, match: Game) -> Card:
        if match.deadline is None:
            return _result(match)
        return (_turn if match.view.is_playing else _gathering)(match, countdown(match.deadline))

    def final_card(self, match: Game) -> Card:
        table = match.view
        if not table.is_playing:
            text = paragraphs(f"{bold(table.seats[0].name)} opened a game of backgammon.", _terms(table.terms))
            return Card(text, colour=Colour.PAST, footer=dice_proof(match))
        return Card(story(table), colour=Colour.PAST, footer=_seal(match))


def _title(table: Table) -> str:
    if not table.terms.chouette:
        return "Backgammon"
    return f"Chouette · set {table.set_index + 1} of {table.terms.sets}" if table.is_playing else "Backgammon chouette"


def _terms(terms: Terms) -> str:
    lines = [
        terms.chouette and "**Chouette:** one plays against two, in three sets. The most points win.",
        terms.roll_over and "**Roll-over:** once a game, each side may have either side's roll thrown again.",
        terms.beaver and "**Beaver:** whoever is doubled may redouble at once, and keep the cube.",
        _OPENINGS.get(terms.opening),
        terms.days and f"**Slow play:** {counted(terms.days, 'day')} for each turn.",
    ]
    return "\n".join(line for line in lines if isinstance(line, str))


def _gathering(match: Game, deadline: str) -> Card:
    table, host = match.view, bold(match.view.seats[0].name)
    leave = "Decline" if table.invited else "Leave"
    rows = [
        [
            button("Accept", control_id(match, "do", "join"), ButtonStyle.success),
            button(leave, control_id(match, "do", "leave")),
        ]
    ]
    if table.invited:
        call = f"{host} challenges you."
    elif table.terms.chouette:
        seated = listed([bold(seat.name) for seat in table.seats])
        call = f"At the table ({len(table.seats)} of {table.terms.seats}): {seated}. **Accept** takes a seat."
    else:
        call = f"{host} is looking for a game. Anyone may **Accept**."
        rows.append([button("Play the computer instead", control_id(match, "do", "play_computer"))])
    text = paragraphs(f"{call}\n-# Expires {deadline}.", _terms(table.terms))
    return Card(text, _title(table), Colour.CALL, dice_proof(match), rows, [table.invited] if table.invited else [])


def _turn(match: Game, deadline: str) -> Card:
    table = match.view
    seat = table.seats[table.decider]
    lapse = "Forfeits" if seat.lapses >= LAPSES_TO_LOSE - 1 else _LAPSES.get(table.phase, "Plays by itself")
    text = paragraphs(_sides(table), story(table), f"{_prompt(table)}\n-# {lapse} {deadline}.")
    pings = [] if table.has_computer else [seat.player]
    return Card(text, _title(table), Colour.PLAY, _seal(match), controls(match), pings, picture=_picture(match))


def _prompt(table: Table) -> str:
    captain, *mates = (bold(table.seats[seat].name) for seat in table.team(table.deciding))
    who = f"{DISCS[table.deciding]} {captain}"
    if table.phase is Phase.DOUBLED:
        return f"{who}: play on for **{2 * table.cube}**, or drop?"
    if table.phase is Phase.BEATEN:
        return f"{who}: that was their last checker. Use your roll-over, or concede."
    if not table.roll:
        return f"{who} to roll."
    advice = f"\n-# {mates[0]} may suggest a move, and {captain} confirms." if mates else ""
    roll, choices = f"**{roll_name(table.roll)}**", len(plays(table.position, table.roll))
    if not choices:
        return f"{who} cannot move with {roll}. **Confirm** passes the turn."
    if not table.draft:
        way = ", from 24 down to 1" if table.position.mine == START.mine else ""
        return f"{who} to play {roll}{way}.{advice}"
    draft = f"{who} with {roll}: `{written(table.position, table.draft)}`"
    if is_whole(table.position, table.roll, table.draft):
        return f"{draft}{' is forced' * (choices == 1)}. **Confirm** ends the turn.{advice}"
    return f"{draft}, and {listed([f'**{die}**' for die in dice_left(table.roll, table.draft)])} to go.{advice}"


def _sides(table: Table) -> str:
    """The far side first, as in the picture."""
    lines = []
    for side in (1 - table.viewer, table.viewer):
        facts = [
            " and ".join(_player(table, seat) for seat in table.team(side)),
            f"{pips(checkers_of(table, side))} pips",
            f"cube at **{table.cube}**" if table.cube_owner == side else "",
            "🔁" if side in table.roll_overs and table.is_playing else "",
        ]
        lines += [f"{DISCS[side]} {' · '.join(filter(None, facts))}", f"-# {places(table, side)}"]
    return "\n".join(filter(None, [*lines, _engines(table)]))


def _player(table: Table, seat: int) -> str:
    return bold(table.seats[seat].name) + (f" ({table.seats[seat].score})" if table.terms.chouette else "")


def _engines(table: Table) -> str:
    if not table.stand_in_choices:
        return "-# The computer is bgsage, at 2-ply." if table.sage_choices else ""
    if not table.sage_choices:
        return "-# The computer is my simple stand-in, since bgsage is not available."
    return f"-# The computer is bgsage, but my simple stand-in made {table.stand_in_choices} of its choices."


def _result(match: Game) -> Card:
    table = match.view
    if not table.has_begun:
        return Card("The game did not start in time." if table.seats else "The game was called off.", "", Colour.PAST)
    rows = [
        [button("Rematch", address(REMATCH, match.ref.id), ButtonStyle.primary)],
        [verify_button(match.ref), export_button(match.ref)],
    ]
    if not isinstance(table.story[-1], Scored):
        text = paragraphs("Nobody is moving, so the game is off.", _totals(table) if table.set_index else "")
        return Card(text, "", Colour.PAST, dice_proof(match), rows)
    best = max(seat.score for seat in table.seats)
    winners = [plain(seat.name) for seat in table.seats if seat.score == best]
    game = "the chouette" if table.terms.chouette else "at backgammon"
    title = f"🏆 {listed(winners)} {'win' if winners[1:] else 'wins'} {game}"
    text = paragraphs(story(table), _totals(table) if table.terms.chouette else _engines(table))
    return Card(text, title, Colour.DONE, dice_proof(match), rows, picture=_picture(match))


def _totals(table: Table) -> str:
    seats = sorted(table.seats, key=lambda seat: -seat.score)
    return "\n".join(f"**{seat.score}** {plain(seat.name)}" for seat in seats)


def _picture(match: Game) -> Picture | None:
    return Picture(match.picture, alt_text(match.view)) if match.picture else None


def _seal(match: Game) -> str:
    """A game against the computer may have had no gathering to show it."""
    return dice_proof(match) if match.view.has_computer else ""
