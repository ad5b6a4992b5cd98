"""Opening a game of Pig. Nothing is at stake in it, so it touches no other rows."""

from typing import Any

from pydantic import TypeAdapter

from bot.games.game import COMPUTER
from bot.games.pig.rules import Pig
from bot.games.pig.state import Action, Event, Table
from bot.hosting.kinds import Kind, Player
from bot.hosting.matches import Matches
from bot.hosting.presenter import Placement, Presenter
from bot.refusal import Refusal


class PigKind(Kind[Table, Action, Event]):
    name = "pig"
    revision = 1
    states = TypeAdapter(Table)
    actions = TypeAdapter(Action)
    events = TypeAdapter(list[Event])

    def build(self, ruleset: str | None) -> Pig:
        return Pig()

    def players(self, state: Table) -> list[Player]:
        began = state.winner is not None or any(seat.lapses for seat in state.seats)
        return [Player(seat.player, seat.name) for seat in state.seats] if began else []

    def exported(self, state: Table, event: dict[str, Any]) -> dict[str, Any]:
        """Seats stand in for Discord ids, and the end of a turn does not repeat its rolls."""
        seats = {seat.player: number for number, seat in enumerate(state.seats)}
        if event["type"] == "rolled_off":
            rolls = [{"seat": seats[player], "face": face} for player, face in event["faces"]]
            return {"rolls": rolls, "type": event["type"]}
        return {"seat": seats[event["player"]]} | {
            key: value for key, value in event.items() if key not in ("player", "rolls")
        }


async def open_table(
    matches: Matches, server_id: int, place: Placement, join: Action, table: Table, presenter: Presenter
) -> None:
    if table.invited == join.player:
        raise Refusal("You cannot play yourself. Leave the opponent out to open a table or play the computer.")

    async def sit(*_: object) -> list[Action]:
        return [join, Action("play_computer", join.player)] if table.invited == COMPUTER else [join]

    await matches.open(PigKind, server_id, place, table, sit, presenter)
