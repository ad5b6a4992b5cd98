"""The state, actions and events of a craps table. They are stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import Discriminator

from bot.games.craps.rules.bets import Bet, Faces, OddsLimit, cost

MAX_PLAYERS = 8
BUY_IN = 1000
FIRST_STAKE = 10
MAX_BET = 1000

ActionType = Literal[
    "join", "leave", "stake", "bet", "odds", "repeat", "take_down", "rebuy", "roll", "hand_on", "lapse"
]


class Ending(StrEnum):
    SEVEN_OUT = "seven_out"
    HANDED_ON = "handed_on"
    SHOOTER_LEFT = "shooter_left"
    SHOOTER_IDLE = "shooter_idle"
    ALL_LEFT = "all_left"
    ABANDONED = "abandoned"


@dataclass(frozen=True, slots=True)
class Action:
    type: ActionType
    player: int = 0
    name: str = ""
    bet: Bet | None = None
    """To make, or to take down. With none, all come down that may."""
    stake: int | None = None
    """A bet with none is made at the player's usual stake, or the nearest that pays in full."""
    point: int | None = None
    """The point that the player saw, 0 for none, if the action must hold only for that."""


@dataclass(frozen=True, slots=True)
class Seating:
    player: int
    change: Literal["sat", "left", "rebought"]
    type: Literal["seating"] = "seating"


@dataclass(frozen=True, slots=True)
class Staked:
    player: int
    bet: Bet
    stake: int
    """All that is now on the bet: 0 once it is taken down."""
    type: Literal["staked"] = "staked"


@dataclass(frozen=True, slots=True)
class Rolled:
    faces: Faces
    point: int
    """Before the roll."""
    by_house: bool = False
    type: Literal["rolled"] = "rolled"


@dataclass(frozen=True, slots=True)
class Decided:
    player: int
    bet: Bet
    stake: int
    net: int
    """After commission."""
    type: Literal["decided"] = "decided"


Event = Annotated[Seating | Staked | Rolled | Decided, Discriminator("type")]


class Wager(NamedTuple):
    bet: Bet
    stake: int


@dataclass(frozen=True, slots=True)
class Seat:
    player: int
    name: str
    chips: int = BUY_IN
    """In hand, apart from those on the layout."""
    bought: int = BUY_IN
    stake: int = FIRST_STAKE
    wagers: tuple[Wager, ...] = ()
    again: tuple[Wager, ...] = ()
    """What Repeat puts back: the bets that came down with the latest roll that took any."""
    present: bool = False
    lapses: int = 0
    """How often the table's time has run out since this player last did anything."""
    in_hand: bool = False
    """Whether they have had a seat or a bet during this hand."""
    hand_net: int = 0

    def on(self, bet: Bet) -> int:
        return dict(self.wagers).get(bet, 0)

    @property
    def worth(self) -> int:
        return self.chips + sum(cost(*wager) for wager in self.wagers)

    @property
    def net(self) -> int:
        return self.worth - self.bought


@dataclass(frozen=True, slots=True)
class Table:
    shooter: int
    odds: OddsLimit = OddsLimit.THREE_FOUR_FIVE
    seats: tuple[Seat, ...] = ()
    """Those who have left too, so that they come back to the same chips."""
    point: int = 0
    house: int = 0
    """All that the house has won since the table opened."""
    hand: int = 1
    step: int = 0
    rolls: tuple[Rolled, ...] = ()
    """In this hand."""
    decided: tuple[Decided, ...] = ()
    """By the latest roll."""
    ending: Ending | None = None

    @property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.present]

    @property
    def has_bets(self) -> bool:
        return any(seat.wagers for seat in self.seats)

    @property
    def can_roll(self) -> bool:
        return self.has_bets or bool(self.point)

    @property
    def is_closed(self) -> bool:
        return self.ending in (Ending.ALL_LEFT, Ending.ABANDONED)

    def seat(self, player: int) -> Seat:
        """A player who has never sat down gets a new seat, which is not yet at the table."""
        return next((seat for seat in self.seats if seat.player == player), Seat(player, ""))

    def with_seat(self, changed: Seat) -> "Table":
        seats = {seat.player: seat for seat in self.seats}
        seats[changed.player] = changed
        return replace(self, seats=tuple(seats.values()))


Change = tuple[Table, list[Event]]
