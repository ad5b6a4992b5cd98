"""The table of weapons and their multipliers: looking them up, and ranking them at a given ST."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from bot.core.errors import Refusal
from bot.core.names import closest, compact
from bot.tabletop.calculators import tsv
from bot.tabletop.calculators.inputs import did_you_mean, quoted
from bot.tabletop.calculators.multiplier import Mult, read_mult

MAX_COMPARED = 10
_MAX_GUESSES = 5
_BETWEEN_NAMES = re.compile(r"[,;&]|\b(?:and|vs|versus)\b\.?", re.IGNORECASE)


@dataclass(frozen=True)
class Weapon:
    name: str
    mult: Mult
    variant: str = ""
    note: str = ""
    is_missile: bool = False
    """A bow, crossbow or sling, whatever its accuracy says."""
    aliases: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name} ({self.variant})" if self.variant else self.name


@cache
def table() -> tuple[Weapon, ...]:
    return tuple(
        Weapon(
            row["name"],
            read_mult(row["mult"]),
            row["variant"],
            row["note"],
            row["missile"] == "yes",
            tuple(tsv.aliases(row)),
        )
        for row in tsv.rows("weapons.tsv")
    )


def names() -> list[str]:
    return list(dict.fromkeys(weapon.name for weapon in table()))


def with_mult(mult: Mult) -> list[Weapon]:
    return [weapon for weapon in table() if weapon.mult == mult]


def find(typed: str) -> list[Weapon]:
    """Every row with that name."""
    key = compact(typed)
    if key in _index():
        return list(_index()[key])
    by_key = {compact(name): name for name in names()}
    close = [other for other in by_key if key and key in other][:_MAX_GUESSES]
    if not close and (meant := closest(key, by_key)):
        close = [meant]
    advice = did_you_mean([by_key[other] for other in close]) if close else "Pick one as you type."
    raise Refusal(f"The table has no weapon called {quoted(typed)}. {advice}")


def find_each(typed: str) -> list[list[Weapon]]:
    """The rows for each name in a list such as `cutlass, boomerang, iron, mace`."""
    parts = [part for part in _BETWEEN_NAMES.split(typed) if part.strip()] or [typed]
    found: list[list[Weapon]] = []
    while parts:
        if len(found) == MAX_COMPARED:
            raise Refusal(f"I compare up to {MAX_COMPARED} weapons by name. Give only an ST to rank them all.")
        length = 2 if len(parts) > 1 and _is_one_name(parts[0], parts[1]) else 1
        found.append(find(",".join(parts[:length])))
        del parts[:length]
    return found


def _is_one_name(first: str, second: str) -> bool:
    """The source's own names have commas in them, as in "Boomerang, iron". But "sling, staff" is two weapons."""
    whole, plain_names = compact(first + second), set(map(compact, names()))
    return all(map(compact, (first, second))) and whole in _index() and plain_names.isdisjoint({whole, compact(second)})


def ranked(weapons: Iterable[Weapon], st: int | None) -> list[Weapon]:
    """Hardest hitting first, then those too heavy for that ST, then quarrels. With no ST, each is at its minimum."""

    def place(weapon: Weapon) -> tuple[object, ...]:
        mult = weapon.mult
        return mult.is_range_only, st is not None and st < mult.minimum_st, -mult.average(mult.effective_st(st))

    return sorted(dict.fromkeys(weapons), key=place)


def best_at(st: int) -> list[Weapon]:
    """All that a figure of that ST can do damage with."""
    return ranked((weapon for weapon in table() if weapon.mult.minimum_st <= st and not weapon.mult.is_range_only), st)


@cache
def _index() -> dict[str, list[Weapon]]:
    index = defaultdict(list)
    for weapon in table():
        spellings = [weapon.name, weapon.name + weapon.variant, weapon.variant + weapon.name, *weapon.aliases]
        if weapon.mult.is_range_only:
            spellings.append(weapon.variant)  # A crossbow is not complete without the row that gives its range.
        for key in set(map(compact, spellings)):
            index[key].append(weapon)
    return dict(index)
