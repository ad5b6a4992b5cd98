"""The DM hands out experience and gold."""

from dataclasses import replace
from typing import NamedTuple

from bot.core import names
from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.tabletop.characters import repo as character_repo
from bot.tabletop.rules.sheet import MAX_XP_OR_GOLD, Character, Sheet
from bot.tabletop.sessions import repo
from bot.tabletop.sessions.log import log_renames, record
from bot.tabletop.sessions.models import Entry, EntryKind
from bot.tabletop.sessions.rules import Award, Division, Share, divide, pick_players, with_gold_xp
from bot.tabletop.sessions.seats import Actor, party, session_of


class Payment(NamedTuple):
    member_id: int
    name: str
    share: Share
    sheet: Sheet
    """With the share added."""


class Awarded(NamedTuple):
    division: Division
    payments: list[Payment]


class Awards:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    async def give(self, dm: Actor, award: Award, players: str | None, reason: str) -> Awarded:
        async with self._store.transaction(dm.server_id) as tx:
            session = await session_of(tx, dm, dm_only=True)
            if not (award.xp or award.gold or award.hit_dice or award.goal):
                raise Refusal("That awards nothing. Give xp, gold, hit_dice or goal.")
            earners = pick_players(await party(tx, session), players)
            division = divide(award, len(earners), self._randomness.die)
            if not any(division.share):
                raise Refusal(f"Shared among {len(earners)}, that comes to nothing. Give more, or set each to True.")
            await log_renames(tx, session, self._clock())
            payments = []
            for member, character in earners.items():
                payment = _payment(member, character, division.share)
                payments.append(payment)
                await character_repo.save(tx, character.id, payment.sheet)
                await repo.save_participant(tx, session, character.id, *payment.share)
            text = "; ".join(f"{payment.name} {amounts(payment.share)}" for payment in payments)
            heading = f"Award ({names.tidy(reason)})" if names.tidy(reason) else "Award"
            await record(tx, session, dm.id, [Entry(dm.id, EntryKind.AWARD, f"{heading}: {text}")], self._clock())
        return Awarded(division, payments)


def amounts(share: Share, sign: str = "+") -> str:
    parts = (f"{amount:{sign},} {unit}" for amount, unit in zip(share, ("xp", "gold"), strict=True) if amount)
    return ", ".join(parts).replace("-", "−")


def _payment(member_id: int, character: Character, share: Share) -> Payment:
    before = character.sheet
    share = with_gold_xp(before, share)
    after = replace(before, xp=before.xp + share.xp, gold=before.gold + share.gold)
    if after.xp < 0 or after.gold < 0:
        has = f"{before.xp:,} xp" if after.xp < 0 else f"{before.gold:,} gold"
        raise Refusal(f"{character.name} has only {has}, so nothing was given or taken.")
    if max(after.xp, after.gold) > MAX_XP_OR_GOLD:
        raise Refusal(f"That takes {character.name} past {MAX_XP_OR_GOLD:,}, so nothing was given or taken.")
    return Payment(member_id, character.name, share, after)
