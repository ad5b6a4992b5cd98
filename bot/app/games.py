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
from cogs.core.help import Topic
from cogs.games.backgammon.cards import BackgammonRenderer
from cogs.games.backgammon.commands import BACKGAMMON_HELP, BackgammonCog
from cogs.games.craps.cards import CrapsRenderer
from cogs.games.craps.commands import CRAPS_HELP, CrapsCog
from cogs.games.drill.cards import DrillRenderer
from cogs.games.drill.commands import DRILL_HELP, DrillCog
from cogs.games.pig.cards import PigRenderer
from cogs.games.pig.commands import PIG_HELP, PigCog
from cogs.games.wheel.cards import WheelRenderer
from cogs.games.wheel.commands import WheelCog


class Registration(NamedTuple):
    match_type: MatchTypeClass
    renderer: BoardRenderer
    cogs: Sequence[type[Feature]] = ()
    help: Topic | None = None


GAMES = (
    Registration(DuelMatchType, DuelRenderer()),  # Its cogs and topics are the Arena's.
    Registration(PigMatchType, PigRenderer(), [PigCog], PIG_HELP),
    Registration(BackgammonMatchType, BackgammonRenderer(), [BackgammonCog], BACKGAMMON_HELP),
    Registration(CrapsMatchType, CrapsRenderer(), [CrapsCog], CRAPS_HELP),
    Registration(DrillMatchType, DrillRenderer(), [DrillCog], DRILL_HELP),
    Registration(WheelMatchType, WheelRenderer(), [WheelCog]),  # The drill's topic covers it.
)
MATCH_TYPES = [game.match_type for game in GAMES]
