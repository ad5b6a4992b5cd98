"""All that is stored about a member or a server, as JSON: a heading, and then one record to a line."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable

from bot.core.redaction import Json
from bot.db.hooks import PrivacyHooks, Record, find_servers
from bot.db.protocols import Reader, ReadSnapshot
from bot.db.store import Service

FORMAT = 1
SEPARATOR, CLOSING = b",\n", b"\n]}\n"
_MAX_HEADING_BYTES = 200
_MAX_EXACT_NUMBER = 2**53
"""Many JSON readers round a larger number, so ids are written as text."""


class Exports(Service):
    _hooks: PrivacyHooks

    async def files(self, member: int, max_bytes: int) -> list[bytes]:
        """The export as one or more JSON documents, each within `max_bytes` unless a single record is larger."""
        now = self._clock()
        records = [record async for record in self.member_records(self._store.reader, member)]
        return await asyncio.to_thread(_split_into_files, records, member, now, max_bytes)

    async def member_records(self, db: Reader, member: int, *, with_retained: bool = True) -> AsyncIterator[Record]:
        """With `with_retained`, it includes what is still kept from an earlier deletion."""
        hooks = self._hooks()
        for hook in hooks:
            for record in await hook.export_personal(db, member):
                yield record
            if with_retained:
                for record in await hook.export_retained(db, member):
                    yield record
        for server_id in await find_servers(db, hooks, member):
            for hook in hooks:
                for record in await hook.export(db, server_id, member):
                    yield record

    async def server_records(self, db: ReadSnapshot, server_id: int) -> AsyncIterator[Record]:
        for hook in self._hooks():
            for table in hook.tables:
                async for row in table.server_rows(db, server_id):
                    yield hook.server_record(table, row)


def heading(scope: str, id_: int, now: int, part: int = 1, parts: int = 1) -> bytes:
    fields = f'"format": {FORMAT}, "{scope}": "{id_}", "made_at": {now}, "parts": {parts}, "part": {part}'
    return f'{{{fields}, "records": [\n'.encode()


def line_of(record: Record) -> bytes:
    return json.dumps(_with_ids_as_text(record), ensure_ascii=False).encode()


def _with_ids_as_text(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _with_ids_as_text(part) for key, part in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_with_ids_as_text(part) for part in value]
    return str(value) if isinstance(value, int) and value > _MAX_EXACT_NUMBER else value


def _split_into_files(records: Iterable[Record], member: int, now: int, max_bytes: int) -> list[bytes]:
    parts: list[list[bytes]] = [[]]
    room = max_bytes - _MAX_HEADING_BYTES
    for line in map(line_of, records):
        if parts[-1] and len(line) + len(SEPARATOR) > room:
            parts.append([])
            room = max_bytes - _MAX_HEADING_BYTES
        parts[-1].append(line)
        room -= len(line) + len(SEPARATOR)
    return [
        heading("member", member, now, number, len(parts)) + SEPARATOR.join(lines) + CLOSING
        for number, lines in enumerate(parts, 1)
    ]
