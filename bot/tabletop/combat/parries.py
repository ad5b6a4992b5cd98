"""A parry outside the tracker, by the table's options and the member's character."""

from dataclasses import replace
from typing import NamedTuple

from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.tabletop.combat.rules.parry import Defender, IncomingHit, Parry, ParryEffect, parry
from bot.tabletop.rules.options import Parrying, TableOptions
from bot.tabletop.rules.profile import Profile, Reach, save_bonus
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.log import log_action
from bot.tabletop.sessions.seats import Actor, character_of
from bot.tabletop.systems.registry import profile_of


class NamedParry(NamedTuple):
    name: str
    """The character's, if there is one."""
    parry: Parry


class Parries:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    async def parry(self, actor: Actor, hit: IncomingHit, bonus: int | None, block: str | None) -> NamedParry:
        """`bonus` and `block` default to those of the character's first melee weapon."""
        async with self._store.transaction(actor.server_id) as tx:
            session = await session_repo.in_channel(tx, actor.server_id, actor.channel_id)
            character = await character_of(tx, actor)
            rule = Parrying.CONTEST if hit.speed is None else Parrying.SPEED
            options = replace(session.options if session else TableOptions(), parrying=rule)
            defender, is_natural = _defender(profile_of(character.sheet) if character else None, bonus, block)
            result = parry(hit, defender, options, self._randomness.die)
            if is_natural and result.effect in (ParryEffect.DISARMED, ParryEffect.SUNDERED):
                result = result._replace(effect=None)
            name = character.name if character else ""
            verb = "parries" if result.succeeded else "fails to parry"
            text = f"{name or 'A player'} {verb}, and takes {result.through}."
            await log_action(tx, actor, "parry", text, self._clock())
        return NamedParry(name, result)


def _defender(profile: Profile | None, bonus: int | None, block: str | None) -> tuple[Defender, bool]:
    """Also returns whether the block is with a part of the body, which cannot be lost."""
    attacks = profile.attacks if profile else ()
    weapon = next((attack for attack in attacks if attack.reach is not Reach.MISSILE), None)
    is_natural = False
    if weapon and bonus is None:
        bonus = weapon.bonus
    if weapon and block is None:
        block, is_natural = weapon.damage, weapon.natural
    if bonus is None or block is None:
        raise Refusal("You have no character with a weapon here, so give bonus and block too.")
    return Defender(bonus, block, save_bonus(profile, "fortitude") if profile else 0), is_natural
