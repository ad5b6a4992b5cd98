"""The live cards that have changes to show, and where each tracker and party card is."""

from bot.db.protocols import Reader, Transaction
from bot.db.tables import Table
from bot.live.delivery import LiveRef, LiveRow

TABLES = (Table("live_messages"),)
_MAX_BIGINT = 2**63 - 1


async def mark_changed(tx: Transaction, ref: LiveRef, now: int, message_id: int | None = None) -> None:
    """Call it in the transaction that changes what the card shows. `message_id` says which copy of it to edit."""
    query = (
        "INSERT INTO live_messages (kind, id, server_id, channel_id, message_id, changes, changed_at)"
        " VALUES (?, ?, ?, ?, ?, 1, ?) ON CONFLICT (id, kind) DO UPDATE SET"
        " message_id = COALESCE(excluded.message_id, live_messages.message_id), changes = live_messages.changes + 1,"
        " changed_at = CASE live_messages.changes WHEN 0 THEN excluded.changed_at ELSE live_messages.changed_at END"
    )
    await tx.run(query, *ref, message_id, now)


async def mark_changed_if_posted(tx: Transaction, ref: LiveRef, now: int) -> None:
    """Like `mark_changed`, but it never causes a new card to be posted."""
    if await get(tx, ref):
        await mark_changed(tx, ref, now)


async def mark_shown(tx: Transaction, row: LiveRow, message_id: int | None) -> None:
    """Changes made since `row` was read stay unshown. With none of those and no `message_id`, the row goes."""
    key = row.ref.id, row.ref.kind
    query = (
        "UPDATE live_messages SET changes = changes - ?, message_id = COALESCE(?, message_id) WHERE id = ? AND kind = ?"
    )
    await tx.run(query, row.changes, message_id, *key)
    if message_id is None:
        await tx.run("DELETE FROM live_messages WHERE id = ? AND kind = ? AND changes = 0", *key)


async def get(db: Reader, ref: LiveRef) -> LiveRow | None:
    query = "SELECT message_id, changes, changed_at FROM live_messages WHERE id = ? AND kind = ? AND server_id = ?"
    row = await db.one(query, ref.id, ref.kind, ref.server_id)
    return LiveRow(ref, *row) if row else None


async def unshown(db: Reader, since: int, until: int = _MAX_BIGINT) -> list[LiveRef]:
    """The cards whose first unshown change was made in that time."""
    query = "SELECT kind, id, server_id, channel_id FROM live_messages WHERE changes > 0 AND changed_at BETWEEN ? AND ?"
    return [LiveRef(*row) for row in await db.all(query, since, until)]
