"""A fight while an action is played out in it."""

from dataclasses import dataclass, field

from bot.tabletop.combat.rules.state import Combat, Combatant, Deed, Detail
from bot.tabletop.rules.options import TableOptions
from bot.tabletop.rules.profile import save_bonus
from bot.tabletop.rules.rolls import Rng, d20


@dataclass
class Scene:
    combat: Combat
    options: TableOptions
    rng: Rng
    deeds: list[Deed] = field(default_factory=list)

    def tell(self, sign: str, text: str, *details: Detail, author: int | None = None) -> None:
        self.deeds.append(Deed(sign, text, details, author))

    def save(self, who: Combatant, save: str, difficulty: int) -> tuple[bool, Detail]:
        rolled = d20(save_bonus(who.profile, save), self.rng)
        return rolled.total >= difficulty, about(who, f"{save} save {rolled.working} against {difficulty}")


def about(who: Combatant, text: str) -> Detail:
    """For a detail that shows one of that combatant's numbers."""
    return Detail(text, of_a_monster=who.player is None)


def names_of(combatants: list[Combatant]) -> str:
    if len(combatants) > 4:
        return f"{combatants[0].name} and {len(combatants) - 1} more"
    *others, last = [one.name for one in combatants]
    return f"{', '.join(others)} and {last}" if others else last
