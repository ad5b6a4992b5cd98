"""Changing what a Tirae character carries, holds and wears."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.core.stale import Seen
from bot.tabletop.characters.editor import CharacterEditor, require_playable
from bot.tabletop.rules.career import Belongings
from bot.tabletop.rules.sheet import MAX_XP_OR_GOLD, Character, Sheet
from bot.tabletop.sessions.seats import Actor
from bot.tabletop.systems.tirae import gear
from bot.tabletop.systems.tirae.armoury import CATALOGUE, WEAPONS
from bot.tabletop.systems.tirae.gear import Slot
from bot.tabletop.systems.tirae.values import career_of

NOTHING = "Nothing"
_PLACES = {Slot.WEAPON: "in hand", Slot.OFF_HAND: "in the off hand", Slot.ARMOUR: "as armour"}


@dataclass(frozen=True)
class Order:
    """As typed. Adding comes before readying, so that one order can do both."""

    slots: Mapping[Slot, str | None] = field(default_factory=dict)
    add: str | None = None
    drop: str | None = None
    skilled: str | None = None
    """Turns the skill on, or off again."""
    gold: int = 0


class Equipped(NamedTuple):
    character: Character
    deeds: list[str]
    dropped: str


class Outfitter:
    def __init__(self, editor: CharacterEditor) -> None:
        self._editor = editor

    async def equip(self, actor: Actor, order: Order, shown: Seen | None = None) -> Equipped:
        async with self._editor.open(actor, shown) as edit:
            if edit.sheet.species is None:
                raise Refusal(f"{edit.character.name} is generic. Change attacks and defense with /character edit.")
            require_playable(edit.character)
            career, deeds, dropped = career_of(edit.sheet), [], ""
            held = career.belongings
            if order.drop:
                dropped = _find(order.drop, held.pack, "You carry nothing")
                held = gear.dropped(held, dropped)
                deeds.append(f"drops {dropped}")
            if order.add:
                held = gear.added(held, item := _spelled(order.add, held))
                deeds.append(f"gains {item}{_doubt(item)}")
            for slot, typed in order.slots.items():
                if typed:
                    item = _find(typed, offered(held, slot), f"You carry nothing for use {_PLACES[slot]}")
                    held = gear.readied(held, slot, "" if item == NOTHING else item)
                    deeds.append(f"has {item} {_PLACES[slot]}")
            if order.skilled:
                weapon = _find(order.skilled, [*WEAPONS], "There is no weapon")
                held = gear.with_skill(held, weapon, skilled=weapon not in held.skilled)
                deeds.append(f"is {'now' if weapon in held.skilled else 'no longer'} trained with {weapon}")
            if order.gold:
                deeds.append(f"{'gains' if order.gold > 0 else 'spends'} {abs(order.gold):,} gold")
            sheet = replace(_paid(edit.sheet, order.gold), tirae=replace(career, belongings=held))
            return Equipped(await edit.save(sheet, "gear", ", ".join(deeds)), deeds, dropped)


def offered(held: Belongings, slot: Slot) -> list[str]:
    return [*gear.suited(held.pack, slot), NOTHING]


def _find(typed: str, items: Sequence[str], missing: str) -> str:
    return names.find(typed, list(dict.fromkeys(items)), str, missing=missing)


def _spelled(typed: str, held: Belongings) -> str:
    """Anything can be carried, but the rules know a thing only by its own spelling."""
    known = {names.key(item): item for item in (*held.pack, *CATALOGUE)}
    return known.get(names.key(typed)) or names.validate(typed)


def _doubt(item: str) -> str:
    """A misspelt weapon would otherwise become mere baggage, without a word."""
    close = None if item in CATALOGUE else names.closest(item, CATALOGUE, cutoff=75)
    return f" (did you mean {close}?)" if close else ""


def _paid(sheet: Sheet, gold: int) -> Sheet:
    if sheet.gold + gold < 0:
        raise Refusal(f"You have only {sheet.gold:,} gold.")
    return replace(sheet, gold=min(sheet.gold + gold, MAX_XP_OR_GOLD))
