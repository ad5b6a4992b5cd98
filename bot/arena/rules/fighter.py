"""A fighter between fights."""

from dataclasses import dataclass, replace

from bot.arena.rules.ruleset import FULL_MIGHT, Ruleset
from bot.core.errors import Refusal


@dataclass(frozen=True, slots=True)
class Build:
    """What a fighter has chosen and earned. All else comes from the class, so it follows the ruleset."""

    class_key: str
    melee: str
    missile: str
    specs: tuple[str, ...]
    """The packed items."""
    extra_hp: int = 0
    extra_sp: int = 0
    unspent_points: int = 0
    trophy: str = ""
    """A Tournament Power."""
    stowed: tuple[str, ...] = ()
    """The weapons that are not equipped."""
    bought: tuple[str, ...] = ()
    """Which of the weapons were paid for. The others are lent, for as long as they are the class's kit."""
    spares: tuple[str, ...] = ()
    """The items that are not packed."""
    gifts: tuple[str, ...] = ()
    """Which of the items, packed or spare, came with the class."""
    fired: tuple[tuple[str, int], ...] = ()
    """By weapon, the missiles that have not been restocked."""

    @property
    def weapons_owned(self) -> tuple[str, ...]:
        return (self.melee, self.missile, *self.stowed)

    @property
    def specs_owned(self) -> tuple[str, ...]:
        """Each item as often as it is owned. Powers belong to the class."""
        return self.specs + self.spares


@dataclass(frozen=True, slots=True)
class Stats:
    """The public part of a sheet."""

    name: str
    class_key: str
    rank_points: int
    hp: int
    sp: int
    to_hit: int
    to_cast: int
    to_save: int
    initiative_die: int
    crit_factor: int
    crit_from: int
    melee: str
    missile: str
    missiles: int
    spells: tuple[str, ...]
    powers: tuple[str, ...] = ()
    might: int = FULL_MIGHT


def starting_build(rules: Ruleset, class_key: str) -> Build:
    class_ = rules.classes[class_key]
    return Build(class_key, class_.melee, class_.missile, class_.specs, gifts=class_.specs)


def kit_of(rules: Ruleset, build: Build) -> tuple[str, str]:
    class_ = rules.classes[build.class_key]
    return class_.melee, class_.missile


def refills_free(rules: Ruleset, build: Build, weapon: str) -> bool:
    """The kit always does, so that no fighter is ever too poor to shoot."""
    return not rules.weapons[weapon].restock or weapon in kit_of(rules, build)


def missiles_left(rules: Ruleset, build: Build, weapon: str) -> int:
    fired = 0 if refills_free(rules, build, weapon) else dict(build.fired).get(weapon, 0)
    return max((rules.weapons[weapon].missiles or 0) - fired, 0)


def stats_of(rules: Ruleset, name: str, build: Build, rank_points: int) -> Stats:
    """The kit stands in for a missile weapon that is empty."""
    class_ = rules.classes[build.class_key]
    missile = build.missile if missiles_left(rules, build, build.missile) else class_.missile
    owned = missiles_left(rules, build, missile)
    trophy = (build.trophy,) if build.trophy in rules.specs else ()
    return Stats(
        name=name,
        class_key=build.class_key,
        rank_points=rank_points,
        hp=class_.hit_points + build.extra_hp,
        sp=class_.spell_points + build.extra_sp,
        to_hit=class_.to_hit,
        to_cast=class_.to_cast,
        to_save=class_.to_save,
        initiative_die=class_.initiative_die,
        crit_factor=class_.crit_factor,
        crit_from=class_.crit_from,
        melee=build.melee,
        missile=missile,
        missiles=owned if class_.all_missiles else min(owned, rules.limits.missiles),
        spells=tuple(key for key in class_.spells if rules.is_open(rules.spells[key], rank_points)),
        powers=tuple(key for key in class_.powers if rules.is_open(rules.specs[key], rank_points)) + trophy,
        might=class_.might[min(rules.rank(rank_points), len(class_.might) - 1)],
    )


def spend(rules: Ruleset, build: Build, hp: int, sp: int) -> Build:
    """Buy hit points and spell points with bonus points."""
    class_ = rules.classes[build.class_key]
    if min(hp, sp) < 0 or not hp + sp:
        raise Refusal("Say how many hit points or spell points to buy.")
    for amount, key, label in ((hp, "hp", "hit points"), (sp, "sp", "spell points")):
        if amount and key not in class_.buys:
            raise Refusal(f"A {class_.name} cannot buy {label}.")
    cost = hp * rules.points.hit_point_cost + sp * rules.points.spell_point_cost
    if cost > build.unspent_points:
        raise Refusal(f"That costs {cost} in bonus points, and you have {build.unspent_points}. Ranked wins earn them.")
    return replace(
        build, extra_hp=build.extra_hp + hp, extra_sp=build.extra_sp + sp, unspent_points=build.unspent_points - cost
    )
