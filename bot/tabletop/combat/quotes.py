"""The text that members typed in a line of a fight's log. It is stored with the line, for /privacy delete to find."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.tabletop.combat.rules import events
from bot.tabletop.combat.rules.state import Combat


class Kind(StrEnum):
    ENTRANT = "entrant"
    """The name of a character, or the kind of a monster, as it joins the fight."""
    WEAPON = "weapon"
    DAMAGE_TYPE = "damage_type"
    EFFECT = "effect"
    """A condition or a spell."""
    DECLARATION = "declaration"
    DICE_TAGS = "dice_tags"
    """It has no text, and only marks that the line's dice have tags."""


class Quote(NamedTuple):
    kind: Kind
    text: str
    owner: str = ""
    """The name of the combatant whose weapon or declaration it is."""
    is_echo: bool = False
    """It was typed earlier, and perhaps not by the member whose line this is."""


_QUOTES = TypeAdapter(list[Quote])


def to_json(quotes: Iterable[Quote]) -> str:
    return _QUOTES.dump_json(list(quotes)).decode()


def from_json(stored: str) -> list[Quote]:
    return _QUOTES.validate_json(stored)


def in_event(event: events.Event) -> list[Quote]:
    """Combatants' names are left out, since a deletion replaces those in every line."""
    match event:
        case events.Joined(kind=kind):
            return [Quote(Kind.ENTRANT, kind)]
        case events.Acted(who, declaration):
            return [Quote(Kind.DECLARATION, declaration.words, who.name)]
        case events.Attacked(attacker, weapon=weapon, damage=damage):
            return _of_weapon(attacker, weapon, damage)
        case events.HitTaken(blow, damage) | events.Parried(blow, damage):
            quotes = _of_weapon(blow.attacker, blow.weapon, damage)
            if "[" in blow.damage_dice:  # The defender's line shows extra dice that the attacking member typed.
                quotes.append(Quote(Kind.DICE_TAGS, "", is_echo=True))
            return quotes
        case events.WeaponChanged(who, weapon):
            return _of_weapon(who, weapon)
        case events.Damaged(_, damage) if damage.damage_type:
            return [Quote(Kind.DAMAGE_TYPE, damage.damage_type)]
        case events.AffinitySet(_, damage_type):
            return [Quote(Kind.DAMAGE_TYPE, damage_type)]
        case events.ConditionAdded(_, name) | events.ConcentrationBegan(_, name):
            return [Quote(Kind.EFFECT, name)]
        case events.ConditionEnded(_, name) | events.ConcentrationEnded(_, name):
            return [Quote(Kind.EFFECT, name, is_echo=True)]
    return []


def in_summary(combat: Combat) -> list[Quote]:
    return [Quote(Kind.WEAPON, weapon, one.name) for one in combat.characters for weapon in one.broken]


def _of_weapon(wielder: events.Who, weapon: str, damage: events.Damage | None = None) -> list[Quote]:
    quotes = [Quote(Kind.WEAPON, weapon, wielder.name)]
    if damage and damage.damage_type:
        quotes.append(Quote(Kind.DAMAGE_TYPE, damage.damage_type, wielder.name))
    return quotes
