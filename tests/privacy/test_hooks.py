"""The loops over the hooks, tried with a feature that they have never heard of."""

import json

import pytest

from bot.core.redaction import is_stand_in
from bot.db.hooks import PrivacyHook
from bot.db.tables import Table
from bot.privacy.deletion import Deletion
from bot.privacy.export import Exports
from tests.databases import contents
from tests.privacy.leaver import ASH, ZOE
from tests.service_harness import SERVER

pytestmark = pytest.mark.usefixtures("members")

GIFTS = Table("gifts", owner="giver_id", mentions=["taker_id"], hidden=["secret"])


async def test_declaring_a_table_is_enough_to_export_and_delete_its_rows(arena):
    async with arena.store.transaction(SERVER) as tx:
        await tx.run("CREATE TABLE gifts (id BIGINT, server_id BIGINT, giver_id BIGINT, taker_id BIGINT, secret TEXT)")
        for id_, giver, taker in ((1, ZOE, ASH), (2, ASH, ZOE)):
            await tx.run("INSERT INTO gifts VALUES (?, ?, ?, ?, 'x')", id_, SERVER, giver, taker)

    def hooks():
        return [PrivacyHook([GIFTS])]

    [file] = await Exports(arena.store, lambda: 0, hooks).files(ZOE, 1 << 20)
    assert json.loads(file)["records"] == [
        {"kind": "gifts", "id": 1, "server_id": SERVER, "giver_id": str(ZOE), "taker_id": "another member"},
        {"kind": "gifts", "id": 2, "server_id": SERVER, "giver_id": "another member", "taker_id": str(ZOE)},
    ]
    await Deletion(arena.store, hooks).delete(ZOE, None)
    [(giver, taker)] = await arena.store.reader.all("SELECT giver_id, taker_id FROM gifts")
    assert (giver, is_stand_in(taker)) == (ASH, True)


async def test_a_failing_hook_undoes_every_hooks_work_in_that_server(arena, database, delete):
    class Failing(PrivacyHook):
        async def redact(self, tx, leaver):
            raise RuntimeError

    await arena.begin(ZOE, ASH)
    before = await contents(database)
    deletion = Deletion(arena.store, lambda: [*arena.services.privacy_hooks(), Failing([])])
    with pytest.raises(RuntimeError):
        await deletion.delete(ZOE, None)
    after = await contents(database)
    assert [table for table in after if after[table] != before[table]] == ["deletions"]
    assert await deletion.unfinished() == [ZOE]
    await delete()
