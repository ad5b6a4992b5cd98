"""Taking and leaving seats before a game."""

from dataclasses import replace

from bot.core.errors import Refusal
from bot.games.backgammon.rules.state import Action, Phase, Seat, Table
from bot.matches.game import COMPUTER


def gather(table: Table, action: Action) -> Table:
    player, players = action.player, [seat.player for seat in table.seats]
    host = players[0] if players else None
    match action.type:
        case "join" if player in players:
            raise Refusal("You already have a seat.")
        case "join" if players and table.invited not in (None, player):
            raise Refusal("This game is for someone else. Start your own with /backgammon.")
        case "join":
            return replace(table, seats=(*table.seats, Seat(player, action.name)))
        case "play_computer" if player != host:
            raise Refusal("Only whoever opened the table can call the computer. Start your own with /backgammon.")
        case "play_computer" if table.terms.chouette:
            raise Refusal("A chouette is for three members. Leave it out to play the computer.")
        case "play_computer":
            return replace(table, seats=(*table.seats, Seat(COMPUTER, "Computer")))
        case "leave" if player in (host, table.invited):
            return replace(table, phase=Phase.OVER, seats=())
        case "leave" if player in players:
            return replace(table, seats=tuple(seat for seat in table.seats if seat.player != player))
        case "leave":
            raise Refusal("You have no seat at this table.")
        case "lapse":
            return replace(table, phase=Phase.OVER)
    raise Refusal("This game has not started yet.")
