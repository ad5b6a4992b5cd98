"""Release 0.1.0 gave the DM every private table roll in the channel, whoever made it."""

from bot.db import schema
from bot.db.store import Store
from bot.tabletop.sessions import repo as session_repo

DM, OUTSIDER, PLAYER, LATECOMER, BROUGHT_IN, FIRST_DM, FIGHT_STARTER = range(1, 8)
LOG = [
    (FIRST_DM, "session", "ada starts the session as its DM.", ""),
    (FIGHT_STARTER, "table", "", "before their first monster"),
    (FIGHT_STARTER, "combat", "Into the fight: Ogre.", ""),
    (PLAYER, "session", "ben joins as Brom.", ""),
    (OUTSIDER, "table", "", "no seat"),
    (OUTSIDER, "table", "in public", ""),
    (OUTSIDER, "secret", "", "meant for the DM"),
    (LATECOMER, "table", "", "no seat"),
    (LATECOMER, "session", "cy joins as Cora.", ""),
    *((member, "table", "", "at the table") for member in (DM, PLAYER, LATECOMER, BROUGHT_IN, FIRST_DM)),
    (OUTSIDER, "session", "The session ends.", ""),
]


async def test_an_upgrade_withholds_only_the_private_rolls_of_members_with_no_seat(database, tmp_path, monkeypatch):
    released = {number: script for number, script in schema.migrations().items() if number <= 18}
    with monkeypatch.context() as older:
        older.setattr(schema, "migrations", lambda: released)
        store = await Store.open(database)
        async with store.transaction(1) as tx:
            await tx.run("INSERT INTO sessions VALUES (1, 1, 1, ?, 'Night', '{}', 0, NULL, 9)", DM)
            for member in (PLAYER, LATECOMER, BROUGHT_IN):
                await tx.run("INSERT INTO session_cast VALUES (1, ?, 1, ?, 'Name', 0, 0)", member, member)
            for line_id, line in enumerate(LOG, 1):
                await tx.run("INSERT INTO session_log VALUES (?, 1, 1, 0, ?, ?, ?, ?)", line_id, *line)
        await store.close()
    store = await Store.open(database, tmp_path / "backups")
    kept = await store.reader.all("SELECT member_id, kind, text, secret_text FROM session_log ORDER BY id")
    for_the_dm = [line.id async for line in session_repo.log_lines(store.reader, 1, 0, with_secrets=True)]
    await store.close()
    assert list(map(tuple, kept)) == LOG
    assert for_the_dm == [line_id for line_id, line in enumerate(LOG, 1) if line[-1] != "no seat"]
