"""Writing to a session's log. Each member has a quota, so nobody can take the room of another."""

from collections.abc import Collection, Sequence

from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.log import repo
from bot.tabletop.sessions.models import Entry, Session

# In bytes. All members without a seat share the one guest quota.
DM_QUOTA = 16_000_000
PLAYER_QUOTA = 2_000_000
GUEST_QUOTA = 500_000
NOT_LOGGED = "The session's log has no room for more of your rolls"
_GUESTS = 0
_ROW_OVERHEAD = 100


async def is_at_table(db: Reader, session: Session, member: int) -> bool:
    return member == session.dm_id or member in await session_repo.players(db, session.id)


async def charge(tx: Transaction, session: Session, member: int, size: int) -> None:
    """Refuses a member whose quota is used up."""
    if await repo.usage(tx, session.id, member) >= _quota(session, member):
        raise Refusal(
            "You have used all your room in this session's log, so nothing was done. "
            "The DM can end the session and start another."
        )
    await repo.add_usage(tx, session, member, size=size)


async def record(tx: Transaction, session: Session, member: int, entries: Sequence[Entry], now: int) -> None:
    """Logs what must not go unrecorded, such as a fight. If the quota is used up, the action is refused."""
    if entries:
        await charge(tx, session, member, sum(map(_size, entries)))
    for entry in entries:
        await repo.add(tx, session, entry, now)


async def record_roll(tx: Transaction, session: Session, entry: Entry, now: int, authors: Collection[int] = ()) -> bool:
    """Logs a roll or sheet change. If there is no room, counts it as left out and returns False.

    These get only half of a member's quota, so that rolling on long tables cannot block their fight.
    """
    if await is_at_table(tx, session, entry.member_id):
        payer, quota = entry.member_id, _quota(session, entry.member_id) // 2
    else:
        payer, quota = _GUESTS, GUEST_QUOTA
    if await repo.usage(tx, session.id, payer) >= quota:
        await repo.add_usage(tx, session, payer, left_out=1)
        return False
    await repo.add(tx, session, entry, now, authors)
    await repo.add_usage(tx, session, payer, size=_size(entry))
    return True


def _quota(session: Session, member: int) -> int:
    return DM_QUOTA if member == session.dm_id else PLAYER_QUOTA


def _size(entry: Entry) -> int:
    return _ROW_OVERHEAD + sum(len(text.encode()) for text in (entry.text, entry.secret_text, entry.quotes or ""))
