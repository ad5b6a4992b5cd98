"""Every game that the match runtime plays. A new one needs only a line in `GAMES`: see docs/extending.md."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.arena.duels.match_type import DuelMatchType
from bot.games.backgammon.match_type import BackgammonMatchType
from bot.games.craps.match_type import CrapsMatchType
from bot.games.drill.match_type import DrillMatchType
from bot.games.pig.match_type import PigMatchType
from bot.games.wheel.match_type import WheelMatchType
from bot.matches.match_type import MatchTypeClass
from cogs.arena.duels.cards import DuelRenderer
from cogs.core.boards import BoardRenderer
from cogs.core.client import Feature
from cogs.games.backgammon.cards import BackgammonRenderer
from cogs.games.backgammon.commands import BackgammonCog
from cogs.games.craps.cards import CrapsRenderer
from cogs.games.craps.commands import CrapsCog
from cogs.games.drill.cards import DrillRenderer
from cogs.games.drill.commands import DrillCog
from cogs.games.pig.cards import PigRenderer
from cogs.games.pig.commands import PigCog
from cogs.games.wheel.cards import WheelRenderer
from cogs.games.wheel.commands import WheelCog


class Registration(NamedTuple):
    match_type: MatchTypeClass
    renderer: BoardRenderer
    cogs: Sequence[type[Feature]] = ()


GAMES = (
    Registration(DuelMatchType, DuelRenderer()),  # Its cogs and topics are the Arena's.
    Registration(PigMatchType, PigRenderer(), [PigCog]),
    Registration(BackgammonMatchType, BackgammonRenderer(), [BackgammonCog]),
    Registration(CrapsMatchType, CrapsRenderer(), [CrapsCog]),
    Registration(DrillMatchType, DrillRenderer(), [DrillCog]),
    Registration(WheelMatchType, WheelRenderer(), [WheelCog]),
)
MATCH_TYPES = [game.match_type for game in GAMES]
