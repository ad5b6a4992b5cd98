"""The SQL for gold. It only moves from one account to another, so a server's balances always add up to zero."""

from collections import Counter
from collections.abc import Sequence

from bot.arena.ledger.rules import Flow, LedgerLine
from bot.core.paging import Page
from bot.db.ids import new_id
from bot.db.protocols import Reader, Row, Transaction


async def transfer(
    tx: Transaction,
    server_id: int,
    payer: int,
    payee: int,
    amount: int,
    reason: str,
    *,
    at: int,
    match_id: int | None = None,
    ware: str | None = None,
) -> None:
    """A negative amount goes the other way, and 0 writes nothing. `ware` names what the shop bought or sold."""
    if amount == 0:
        return
    if amount < 0:
        payer, payee, amount = payee, payer, -amount
    for account, change in ((payer, -amount), (payee, amount)):
        query = (
            "INSERT INTO accounts VALUES (?, ?, ?)"
            " ON CONFLICT (server_id, id) DO UPDATE SET balance = accounts.balance + excluded.balance"
        )
        await tx.run(query, server_id, account, change)
    entry_id = new_id()
    query = (
        "INSERT INTO ledger (id, server_id, at, payer, payee, amount, reason, match_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    )
    await tx.run(query, entry_id, server_id, at, payer, payee, amount, reason, match_id)
    if ware:
        await tx.insert("receipts", entry_id=entry_id, server_id=server_id, ware=ware)


async def page(db: Reader, account: int, number: int) -> Page[LedgerLine]:
    """One page of an account's entries, newest first."""
    query = (
        "SELECT at, reason, CASE WHEN payee = ? THEN amount ELSE -amount END, ware"
        " FROM ledger LEFT JOIN receipts ON entry_id = id WHERE payer = ? OR payee = ?"
    )
    return await db.page(LedgerLine, query, account, account, account, order_by="id DESC", number=number)


async def balance(db: Reader, server_id: int, account: int) -> int:
    query = "SELECT COALESCE(SUM(balance), 0) FROM accounts WHERE server_id = ? AND id = ?"
    return await db.count(query, server_id, account)


async def paid_in_match(db: Reader, match_id: int) -> Counter[Flow]:
    rows = await db.all("SELECT payer, payee, reason, amount FROM ledger WHERE match_id = ?", match_id)
    return Counter({Flow(payer, payee, reason): gold for payer, payee, reason, gold in rows})


async def is_undone(db: Reader, match_id: int) -> bool:
    """Whether the entries of a match leave every account as it was."""
    changes: Counter[int] = Counter()
    for flow, gold in (await paid_in_match(db, match_id)).items():
        changes[flow.payer] -= gold
        changes[flow.payee] += gold
    return not any(changes.values())


async def has_open_bet(db: Reader, account: int) -> bool:
    query = (
        "SELECT 1 FROM ledger l JOIN matches m ON m.id = l.match_id"
        " WHERE l.payer = ? AND l.reason = 'stake' AND m.deadline IS NOT NULL LIMIT 1"
    )
    return bool(await db.one(query, account))


async def mismatches(db: Reader) -> Sequence[Row]:
    """The server, account, balance and sum of entries, for each account in which the last two differ."""
    query = (
        "SELECT server_id, account, SUM(balance), SUM(change) FROM ("
        "  SELECT server_id, id AS account, balance, 0 AS change FROM accounts"
        "  UNION ALL SELECT server_id, payee, 0, amount FROM ledger"
        "  UNION ALL SELECT server_id, payer, 0, -amount FROM ledger"
        ") AS movements GROUP BY server_id, account HAVING SUM(balance) <> SUM(change)"
    )
    return await db.all(query)


async def size(db: Reader) -> int:
    return await db.count("SELECT COUNT(*) FROM ledger")
