"""What the rules work on while they play out an action."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.tabletop.combat.rules.combatant import Combatant
from bot.tabletop.combat.rules.events import Event, Save, Who
from bot.tabletop.combat.rules.state import Combat
from bot.tabletop.rules.options import TableOptions
from bot.tabletop.rules.profile import save_bonus
from bot.tabletop.rules.rolls import Rng, d20


@dataclass
class Context:
    combat: Combat
    options: TableOptions
    rng: Rng
    events: list[Event] = field(default_factory=list)

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def roll_save(self, who: Combatant, save: str, difficulty: int) -> Save:
        return Save(save, d20(save_bonus(who.profile, save), self.rng), difficulty)


def join_names(combatants: Sequence[Combatant | Who]) -> str:
    if len(combatants) > 4:
        return f"{combatants[0].name} and {len(combatants) - 1} more"
    *others, last = [one.name for one in combatants]
    return f"{', '.join(others)} and {last}" if others else last
