"""A host's correction to a fighter's points."""

from dataclasses import replace

from bot.arena.rules.fighter import Build
from bot.arena.rules.ruleset import Ruleset


def corrected(rules: Ruleset, build: Build, points: int) -> Build:
    """Points that were already spent come out of the bought hit points, and then the spell points."""
    unspent, costs = build.unspent_points + points, rules.points
    hp = min(build.extra_hp, max(-(unspent // costs.hit_point_cost), 0))
    unspent += hp * costs.hit_point_cost
    sp = min(build.extra_sp, max(-(unspent // costs.spell_point_cost), 0))
    unspent += sp * costs.spell_point_cost
    return replace(build, extra_hp=build.extra_hp - hp, extra_sp=build.extra_sp - sp, unspent_points=max(unspent, 0))
