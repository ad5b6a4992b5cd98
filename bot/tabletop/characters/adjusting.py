"""Changes to hit points, experience and gold that an owner types."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.rules.sheet import MAX_XP_OR_GOLD, Sheet
from bot.tabletop.systems.registry import profile_of, system_of

_MIN_NEGATIVE_HP = -99


class Change(NamedTuple):
    what: str
    before: int
    after: int


def adjusted(sheet: Sheet, hp: str | None, xp: str | None, gold: str | None) -> tuple[Sheet, list[Change]]:
    """Each is a new value, or with a sign a change. A change of hit points stops at their bounds."""
    changes = []
    if hp is not None:
        most = profile_of(sheet).max_hp
        before, after = most - sheet.wounds, _applied("hp", hp, most - sheet.wounds)
        if after > most and not hp.lstrip().startswith("+"):
            raise Refusal(f"That is more than the maximum of {most} hit points.")
        after = min(max(after, _MIN_NEGATIVE_HP if system_of(sheet).has_negative_hp else 0), most)
        sheet = replace(sheet, wounds=most - after)
        changes.append(Change("hit points", before, after))
    if xp is not None:
        changes.append(_tally("xp", xp, sheet.xp))
        sheet = replace(sheet, xp=changes[-1].after)
    if gold is not None:
        changes.append(_tally("gold", gold, sheet.gold))
        sheet = replace(sheet, gold=changes[-1].after)
    return sheet, changes


def _tally(what: str, typed: str, before: int) -> Change:
    after = _applied(what, typed, before)
    if not 0 <= after <= MAX_XP_OR_GOLD:
        raise Refusal(f"That would take {what} from {before:,} to {after:,}. It runs from 0 to {MAX_XP_OR_GOLD:,}.")
    return Change(what, before, after)


def _applied(option: str, typed: str, before: int) -> int:
    found = re.fullmatch(r"([+-]?)(\d{1,12}|\d{1,3}(?:,\d{3}){1,3})", re.sub("[−–]", "-", "".join(typed.split())))
    if not found:
        raise Refusal(f"For {option}, type a whole number such as 20, or a change such as +5 or -5.")
    return int(found[0].replace(",", "")) + (before if found[1] else 0)
