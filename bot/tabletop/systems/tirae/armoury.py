"""Weapons and armour, and what the dice for starting equipment buy."""

from enum import IntEnum
from typing import NamedTuple

from bot.tabletop.rules.profile import Reach


class Heft(IntEnum):
    """A step on the damage scale."""

    LIGHT = 0
    ONE_HANDED = 1
    TWO_HANDED = 2


DAMAGE = {Heft.LIGHT: "2d6kl1", Heft.ONE_HANDED: "1d6", Heft.TWO_HANDED: "2d6kh1"}


class Weapon(NamedTuple):
    name: str
    heft: Heft
    reach: Reach
    speed: int
    simple: bool = False
    """Everyone is skilled with it."""


UNARMED = Weapon("Unarmed", Heft.LIGHT, Reach.MELEE, 1, simple=True)
WEAPONS = {
    weapon.name: weapon
    for weapon in (
        Weapon("Dagger", Heft.LIGHT, Reach.MELEE, 2, simple=True),
        Weapon("Improvised weapon", Heft.LIGHT, Reach.MELEE, 5, simple=True),
        Weapon("Throwing rocks", Heft.LIGHT, Reach.MISSILE, 2, simple=True),
        Weapon("Club", Heft.ONE_HANDED, Reach.MELEE, 4, simple=True),
        Weapon("Staff", Heft.ONE_HANDED, Reach.MELEE, 4, simple=True),
        Weapon("Short sword", Heft.ONE_HANDED, Reach.MELEE, 3),
        Weapon("Hand axe", Heft.ONE_HANDED, Reach.MELEE, 4),
        Weapon("Sword", Heft.ONE_HANDED, Reach.MELEE, 5),
        Weapon("Mace", Heft.ONE_HANDED, Reach.MELEE, 7),
        Weapon("Spear", Heft.ONE_HANDED, Reach.SPEAR, 7),
        Weapon("Javelin", Heft.ONE_HANDED, Reach.MISSILE, 4),
        Weapon("Sling", Heft.ONE_HANDED, Reach.MISSILE, 6),
        Weapon("Pole arm", Heft.TWO_HANDED, Reach.SPEAR, 9),
        Weapon("Great axe", Heft.TWO_HANDED, Reach.MELEE, 9),
        Weapon("Greatsword", Heft.TWO_HANDED, Reach.MELEE, 10),
        Weapon("Bow", Heft.TWO_HANDED, Reach.MISSILE, 7),
    )
}

ARMOUR = {"Leather armour": 1, "Chain mail": 3, "Breastplate": 3}
SHIELD = "Shield"
SHIELD_BONUS = 2

BASICS = ("Clothes", "Camping gear", "Keepsake")
"""Everyone starts with these."""
PLAIN_KIT = ("Hand axe", "Dagger", "Leather armour", SHIELD)
"""For those who do not roll."""

# By the die, from 1 to 6.
STARTING_WEAPONS = (
    ("Staff",),
    ("Spear",),
    ("Pole arm",),
    ("Sword", "Dagger"),
    ("Sword", "Bow"),
    ("Sword", "Greatsword", "Bow"),
)
STARTING_ARMOUR = (
    ("Thick cloak",),
    (SHIELD,),
    ("Leather armour",),
    ("Leather armour", SHIELD),
    ("Chain mail",),
    ("Breastplate", SHIELD),
)
STARTING_GEAR = (
    ("Torches", "Sack"),
    ("Torches", "Rope"),
    ("Lantern", "Rope"),
    ("Lantern", "Climbing gear"),
    ("Lantern", "Healer's kit", "Lockpicks"),
    ("Pack mule", "Healer's kit", "Spyglass"),
)

CATALOGUE = (
    *WEAPONS,
    *ARMOUR,
    SHIELD,
    *dict.fromkeys(item for items in STARTING_GEAR for item in items),
)
