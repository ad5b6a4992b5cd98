"""What is kept only for a while stops counting on time, and is erased with nobody acting."""

import pytest

from bot.arena import repo as arena_repo
from bot.arena.repo import Departure
from bot.arena.rules.actions import Unranked
from bot.db import schema
from bot.db.drivers import connect, read_snapshot
from bot.db.store import Store
from bot.tabletop.tables import repo as table_repo
from bot.tabletop.tables.rules.catalog import Draft
from tests.databases import contents
from tests.privacy.leaver import ASH, ZOE
from tests.service_harness import DAY, HOST, HOUR, MINUTE, SERVER, START

pytestmark = pytest.mark.usefixtures("members")


async def kept_after(arena, seconds):
    """The stored row, whatever has expired."""
    arena.now = START + seconds
    await arena.services.retention.sweep()
    row = await arena.store.reader.one(f"SELECT {', '.join(Departure._fields)} FROM departures")
    return row and {name: value for name, value in dict(row).items() if value}


async def test_each_part_of_a_departure_goes_when_it_stops_mattering(arena, delete):
    await arena.win_by_forfeit(ASH, ZOE)
    await arena.set_balance(ZOE, -30)
    await arena.services.moderation.warn(HOST, ZOE, 40)
    await delete()
    bar = {"barred_until": START + 40 * DAY}
    gold = {"fighters_made": 1, "debt": 30, "gold_until": START + 30 * DAY}
    assert await kept_after(arena, 19 * HOUR) == bar | gold | {"meetings": 1, "meetings_until": START + 20 * HOUR}
    assert await kept_after(arena, 20 * HOUR) == bar | gold
    assert await kept_after(arena, 30 * DAY) == bar
    assert await kept_after(arena, 40 * DAY) is None


@pytest.mark.parametrize(("away", "balance"), [(30 * DAY - 1, 70), (30 * DAY, 100)])
async def test_a_debt_counts_for_thirty_days_whether_or_not_it_has_been_erased(arena, delete, away, balance):
    await arena.set_balance(ZOE, -30)
    await delete()
    arena.now += away
    assert (await arena.create(ZOE, "Again")).balance == balance


async def test_deleting_again_with_no_new_fighter_keeps_nothing_longer(arena, delete):
    await delete()
    arena.now += 29 * DAY
    await arena.services.moderation.warn(HOST, ZOE, None)
    await delete()
    assert await kept_after(arena, 30 * DAY) is None


async def test_a_bar_that_a_host_lifts_is_not_kept(arena, delete):
    await arena.services.moderation.warn(HOST, ZOE, 365)
    await delete()
    await arena.services.moderation.warn(HOST, ZOE, 0)
    assert await kept_after(arena, 30 * DAY) is None


async def test_a_buttons_text_and_a_draft_go_though_nobody_stores_another(arena, database):
    await arena.services.payloads.save(ZOE, "zq")
    async with arena.store.transaction(SERVER) as tx:
        await table_repo.save_draft(tx, SERVER, ZOE, Draft(1, "Zq", None, "zq"), arena.now)
    for days, left in ((0, (1, 1)), (2, (1, 0)), (91, (0, 0))):
        await kept_after(arena, days * DAY)
        found = await contents(database)
        assert (len(found["long_texts"]), len(found["table_drafts"])) == left


async def test_an_older_departure_expires_thirty_days_after_its_servers_last_deletion(tmp_path):
    driver = await connect(file := tmp_path / "old.db")
    async with driver.migration_transaction() as tx:
        await schema.migrate(tx, 18)
        await tx.run(
            "INSERT INTO fighters VALUES (1, ?, 5, 'Former member', '', '', 0, 0, 0, 0, 0, NULL, NULL, 0, ?, NULL)",
            *(SERVER, START),
        )
        hash_ = arena_repo.member_hash(SERVER, ZOE)
        await tx.run("INSERT INTO departures VALUES (?, ?, 3, 30, ?, 2, ?)", SERVER, hash_, START + DAY, START + HOUR)
    await driver.close()
    store = await Store.open(file)
    found = [await arena_repo.departure(store.reader, SERVER, ZOE, START + days * DAY) for days in (0, 30)]
    await store.close()
    assert found == [Departure(3, 30, START + 30 * DAY, START + DAY, 2, START + HOUR), Departure()]


def on_disk(file, text):
    return any(text.encode() in one.read_bytes() for one in file.parent.iterdir() if one.name.startswith(file.name))


@pytest.mark.sqlite_only
async def test_a_deletion_leaves_nothing_in_the_files_of_a_running_bot(arena, delete, database):
    assert on_disk(database, "Zqzoe")
    await delete()
    assert not on_disk(database, "Zqzoe")


@pytest.mark.sqlite_only
async def test_what_a_backup_was_reading_during_a_deletion_goes_at_the_next_sweep(arena, delete, database):
    async with read_snapshot(database):
        await delete()
    assert on_disk(database, "Zqzoe")
    await arena.services.retention.sweep()
    assert not on_disk(database, "Zqzoe")


async def test_deletion_does_not_reset_the_limit_on_ranked_fights_in_a_tournament(arena, delete, no_pictures):
    for _ in range(2):
        await arena.win_by_forfeit(ASH, ZOE)
    await delete()
    await arena.create(ZOE, "Again")
    await arena.create(third := 777, "Third")
    await arena.call_tournament(ASH, third, ZOE)
    await arena.wait(5 * MINUTE)
    assert (await arena.view(await arena.fight_of(ZOE))).unranked == Unranked.MET_TOO_OFTEN
