"""Opening a game of Pig, afresh or as a rematch."""

from bot.core.errors import Refusal
from bot.db.protocols import Transaction
from bot.games.pig import repo
from bot.games.pig.match_type import PigMatchType
from bot.games.pig.rules.state import Action, Table
from bot.live.delivery import Placement
from bot.matches.archive.service import Archive
from bot.matches.game import COMPUTER, require_opponent_exists
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter
from bot.matches.service import Matches


class RematchOffered(Refusal):
    """The rematch that was asked for already has a table."""

    def __init__(self, rematch: MatchRef) -> None:
        super().__init__("There is already a rematch.")
        self.rematch = rematch


class Tables:
    def __init__(self, matches: Matches, archive: Archive) -> None:
        self._matches = matches
        self._archive = archive

    async def open(self, server_id: int, place: Placement, join: Action, table: Table, presenter: Presenter) -> None:
        if table.invited == join.player:
            raise Refusal("You cannot play yourself. Leave the opponent out to open a table or play the computer.")

        async def sit(*_: object) -> list[Action]:
            return _first_actions(table, join)

        await self._matches.open(PigMatchType, server_id, place, table, sit, presenter)

    async def rematch(self, ref: MatchRef, place: Placement, join: Action, presenter: Presenter) -> None:
        """On the same terms: a challenge to the other player of two, or else an open table of the same size."""
        played: Table = (await self._archive.finished(ref)).state
        others = [seat.player for seat in played.seats if seat.player != join.player]
        if len(others) == len(played.seats):
            raise Refusal("Only its players can ask for a rematch. Start your own game with /pig play.")
        table = Table(played.dice, len(played.seats), others[0] if len(others) == 1 else None, level=played.level)
        require_opponent_exists(table.invited)

        async def sit(tx: Transaction, match: Match) -> list[Action]:
            if offered := await repo.live_rematch(tx, ref):
                raise RematchOffered(offered)
            await repo.save_rematch(tx, ref, match.ref.id)
            return _first_actions(table, join)

        await self._matches.open(PigMatchType, ref.server_id, place, table, sit, presenter)


def _first_actions(table: Table, join: Action) -> list[Action]:
    return [join, Action("play_computer", join.player)] if table.invited == COMPUTER else [join]
