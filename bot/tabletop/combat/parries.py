"""A parry outside the tracker, by the table's options and the member's character."""

from typing import NamedTuple

from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.tabletop.combat.rules.parry import Defender, IncomingHit, Parry, ParryEffect, parry
from bot.tabletop.rules.options import Parrying, TableOptions
from bot.tabletop.rules.profile import Reach, save_bonus
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.seats import Actor, character_of, log_action
from bot.tabletop.systems.registry import profile_of


class Parried(NamedTuple):
    name: str
    """The character's, if there is one."""
    parry: Parry


class Parries:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    async def parry(self, actor: Actor, blow: IncomingHit, bonus: int | None, block: str | None) -> Parried:
        """A speed factor chooses the rule that goes by it."""
        async with self._store.transaction(actor.server_id) as tx:
            session, character = (
                await session_repo.in_channel(tx, actor.server_id, actor.channel_id),
                await character_of(tx, actor),
            )
            profile = profile_of(character.sheet) if character else None
            held = next((one for one in profile.attacks if one.reach is not Reach.MISSILE), None) if profile else None
            if not held and (bonus is None or block is None):
                raise Refusal("You have no character with a weapon here, so give bonus and block too.")
            guard = Defender(
                held.bonus if held and bonus is None else bonus or 0,
                held.damage if held and block is None else block or "",
                save_bonus(profile, "fortitude") if profile else 0,
            )
            table = session.options if session else TableOptions()
            rule = Parrying.CONTEST if blow.speed is None else Parrying.SPEED
            options = TableOptions(parrying=rule, on_twenty=table.on_twenty, on_one=table.on_one)
            made = parry(blow, guard, options, self._randomness.die)
            if held and held.natural and block is None and made.effect in (ParryEffect.DISARMED, ParryEffect.SUNDERED):
                made = made._replace(effect=None)
            name = character.name if character else ""
            verb = "parries" if made.succeeded else "fails to parry"
            await log_action(
                tx, actor, "parry", f"{name or 'A player'} {verb}, and takes {made.through}.", self._clock()
            )
        return Parried(name, made)
