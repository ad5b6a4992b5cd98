"""Deletions that are under way, and the operator's requests for one."""

import secrets
from enum import StrEnum
from typing import NamedTuple

from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction, Value


class Scope(StrEnum):
    MEMBER = "member"
    SERVER = "server"


class Status(StrEnum):
    WAITING = "waiting"
    STARTED = "started"
    DONE = "done"
    IN_USE = "in_use"
    """The bot is still in that server, so nothing was deleted."""
    FAILED = "failed"


class Request(NamedTuple):
    id: int
    scope: Scope
    subject_id: int
    status: Status = Status.WAITING
    roles_left: int = 0

    @property
    def is_finished(self) -> bool:
        return self.status not in (Status.WAITING, Status.STARTED)


async def begin_deletion(tx: Transaction, member_id: int) -> str:
    """Returns its salt, which is the old one if it was begun before."""
    await tx.run("INSERT INTO deletions VALUES (?, ?) ON CONFLICT DO NOTHING", member_id, secrets.token_hex(16))
    [(salt,)] = await tx.all("SELECT salt FROM deletions WHERE member_id = ?", member_id)
    return str(salt)


async def unfinished_deletions(db: Reader) -> list[int]:
    return await db.column("SELECT member_id FROM deletions")


async def finish_deletion(tx: Transaction, member_id: int) -> None:
    await tx.run("DELETE FROM deletions WHERE member_id = ?", member_id)


async def _requests_where(db: Reader, condition: str, *values: Value) -> list[Request]:
    rows = await db.all(f"SELECT {', '.join(Request._fields)} FROM deletion_requests WHERE {condition}", *values)
    return [Request(id_, Scope(scope), subject, Status(status), roles) for id_, scope, subject, status, roles in rows]


async def get_request(db: Reader, request_id: int) -> Request | None:
    return next(iter(await _requests_where(db, "id = ?", request_id)), None)


async def unfinished_requests(db: Reader) -> list[Request]:
    return await _requests_where(db, "finished_at IS NULL ORDER BY id")


async def add_request(tx: Transaction, scope: Scope, subject_id: int) -> Request:
    """If the same request has been made before and is not finished, it returns that one instead."""
    if earlier := await _requests_where(tx, "scope = ? AND subject_id = ?", scope.value, subject_id):
        return earlier[0]
    request = Request(new_id(), scope, subject_id)
    await tx.insert("deletion_requests", **request._asdict())
    return request


async def start_request(tx: Transaction, request_id: int) -> None:
    query = "UPDATE deletion_requests SET status = ? WHERE id = ? AND finished_at IS NULL"
    await tx.run(query, Status.STARTED.value, request_id)


async def finish_request(tx: Transaction, request_id: int, status: Status, roles_left: int, now: int) -> None:
    query = "UPDATE deletion_requests SET subject_id = 0, status = ?, roles_left = ?, finished_at = ? WHERE id = ?"
    await tx.run(query, status.value, roles_left, now, request_id)


async def delete_requests_finished_before(tx: Transaction, moment: int) -> None:
    await tx.run("DELETE FROM deletion_requests WHERE finished_at < ?", moment)
