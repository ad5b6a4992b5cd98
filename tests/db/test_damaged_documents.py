"""A database in full use, with one kind of stored document cut short."""

import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from bot.app.games import MATCH_TYPES
from bot.app.offline import audit
from bot.db.store import Store
from bot.services import Services

IN_USE = Path(__file__).parents[1] / "releases" / "0.1.0" / "critfizzle.db"
DOCUMENTS = [("combats", "state"), ("tournaments", "document"), ("characters", "sheet"), ("nights", "fight_list")]


@pytest.fixture
async def file(tmp_path):
    file = Path(shutil.copy(IN_USE, tmp_path))
    await (await Store.open(file)).close()
    return file


def cut(file, table, column):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(f"UPDATE {table} SET {column} = substr({column}, 1, 9)")


@asynccontextmanager
async def deleting_a_player(file):
    store = await Store.open(file)
    services = Services(store, MATCH_TYPES, clock=lambda: 0)
    try:
        yield store, services.deletion, await store.reader.count("SELECT member_id FROM session_players")
    finally:
        await store.close()
        await services.close()


@pytest.mark.parametrize(("table", "column"), DOCUMENTS)
async def test_the_audit_reports_the_damaged_document(file, table, column):
    cut(file, table, column)
    first = (await audit(file)).problems[0]
    assert first.startswith(f"Table {table}, ")
    assert first.endswith(f"its {column} is damaged.")


async def test_a_deletion_that_is_over_is_not_resumed(file):
    async with deleting_a_player(file) as (store, deletion, member):
        await deletion.resume(member, None)
        assert await store.reader.count("SELECT COUNT(*) FROM characters WHERE owner_id = ?", member)
