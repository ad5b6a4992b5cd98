"""Fighters at a given number of rank points: a member's brought down for sparring, or one made to measure."""

from dataclasses import replace

from bot.arena.rules.actions import Entrant
from bot.arena.rules.fighter import Build, starting_build, stats_of
from bot.arena.rules.ruleset import Ruleset


def levelled(rules: Ruleset, entrant: Entrant, rank_points: int) -> Entrant:
    """Bought points shrink in proportion, and gear of a higher rank stays at home."""
    stats = entrant.stats
    if stats.rank_points <= rank_points:
        return entrant
    class_ = rules.classes[stats.class_key]
    build = Build(
        stats.class_key,
        stats.melee if rules.is_open(rules.weapons[stats.melee], rank_points) else class_.melee,
        stats.missile if rules.is_open(rules.weapons[stats.missile], rank_points) else class_.missile,
        tuple(key for key in entrant.specs if rules.is_open(rules.specs[key], rank_points)),
        extra_hp=(stats.hp - class_.hit_points) * rank_points // stats.rank_points,
        extra_sp=(stats.sp - class_.spell_points) * rank_points // stats.rank_points,
    )
    lower = stats_of(rules, stats.name, build, rank_points)
    if lower.missile == stats.missile:
        lower = replace(lower, missiles=stats.missiles)
    return replace(entrant, stats=lower, specs=build.specs)


def stock_fighter(rules: Ruleset, class_key: str, rank_points: int) -> Entrant:
    """With the class's kit, and all points spent."""
    class_, costs = rules.classes[class_key], rules.points
    share = 0 if "sp" not in class_.buys else class_.spell_share if "hp" in class_.buys else 100
    extra_sp = rank_points * share // 100 // costs.spell_point_cost
    extra_hp = (rank_points - extra_sp * costs.spell_point_cost) // costs.hit_point_cost if "hp" in class_.buys else 0
    build = replace(starting_build(rules, class_key), extra_hp=extra_hp, extra_sp=extra_sp)
    return Entrant(stats_of(rules, f"Tin {class_.name}"[:32], build, rank_points), build.specs)
