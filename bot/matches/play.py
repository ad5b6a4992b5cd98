"""Playing any game with fair dice, the computer's turns included."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any, Generic

from bot.dice import fair
from bot.dice.fair import Draw, FairDice, derive_seed
from bot.matches.game import Action, Event, Game, State, is_computer


@dataclass(frozen=True)
class Entry(Generic[Action, Event]):
    """One line of a match's log."""

    version: int
    action: Action
    events: list[Event]
    dice: list[Draw]


@dataclass
class Playthrough(Generic[State, Action, Event]):
    """Continues a match from any point. The same seed and actions always lead to the same state."""

    game: Game[State, Action, Event, Any]
    state: State
    seed: bytes
    version: int = 0
    dice_drawn: int = 0
    face: fair.Face = fair.face

    def apply(self, action: Action) -> Entry[Action, Event] | None:
        """Returns `None` for an action that changed nothing."""
        dice = FairDice(self.seed, self.dice_drawn, self.face)
        state, events = self.game.apply(self.state, action, dice)
        if state == self.state:
            return None
        self.state = state
        self.version += 1
        self.dice_drawn += len(dice.draws)
        return Entry(self.version, action, events, dice.draws)

    def apply_all(self, actions: Iterable[Action]) -> list[Entry[Action, Event]]:
        return [entry for action in actions if (entry := self.apply(action))]

    def computer_turn(self) -> tuple[Any, Random] | None:
        """The view of an awaited computer player, if there is one, and a generator independent of the dice."""
        player = next(filter(is_computer, self.game.awaited(self.state)), None)
        if player is None:
            return None
        return self.game.view(self.state, player), Random(derive_seed(self.seed, str(self.version)))

    def play(self, actions: Iterable[Action]) -> list[Entry[Action, Event]]:
        """Apply the actions, then let the computer act for as long as it is awaited."""
        entries = self.apply_all(actions)
        while turn := self.computer_turn():
            entry = self.apply(self.game.computer(*turn))
            assert entry, "an awaited computer player must change something"
            entries.append(entry)
        return entries
