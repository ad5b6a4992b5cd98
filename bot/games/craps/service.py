"""One craps table to a channel: whoever asks for it opens it, or joins it."""

from dataclasses import dataclass

from bot.core.errors import Refusal
from bot.db.protocols import Transaction
from bot.games.craps.match_type import CrapsMatchType
from bot.games.craps.rules.bets import OddsLimit
from bot.games.craps.rules.state import Action, Table
from bot.live.delivery import Placement
from bot.matches import repo as match_repo
from bot.matches.match import Match
from bot.matches.presenter import MatchRef, Presenter
from bot.matches.service import AlreadyOpen, Matches


@dataclass
class CrapsTables:
    _matches: Matches

    async def sit(
        self, server_id: int, place: Placement, join: Action, odds: OddsLimit | None, presenter: Presenter
    ) -> None:
        async def open_table(tx: Transaction, _: Match) -> list[Action]:
            for hand in await match_repo.live(tx, server_id, CrapsMatchType.name):
                if hand.channel_id == place.channel_id:
                    raise AlreadyOpen(MatchRef(server_id, hand.id))
            return [join]

        async def join_table(_: Transaction, hand: Match) -> list[Action]:
            if odds not in (None, hand.state.odds):
                raise Refusal(f"The table in this channel has {hand.state.odds} odds. Leave the odds out to join it.")
            return [join]

        table = Table(join.player, odds) if odds else Table(join.player)
        try:
            await self._matches.open(CrapsMatchType, server_id, place, table, open_table, presenter)
        except AlreadyOpen as found:
            await self._matches.act(found.ref, None, join_table, presenter)
