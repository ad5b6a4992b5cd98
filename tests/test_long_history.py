"""Lists and searches on a server with a long past. Their work is counted in SQLite's steps, not timed."""

import shutil

import pytest

from bot.arena.fighters import repo as fighter_repo
from bot.db import schema
from bot.matches import repo as match_repo
from tests.databases import contents, open_unsynced
from tests.long_history import multiply, play_history
from tests.service_harness import SERVER, Arena

QUESTIONS = {
    "guilds": lambda services: services.guilds.standings(SERVER, 0),
    "pig": lambda services: services.pig_tables.leaderboard(SERVER, 0),
    "fighters": lambda services: services.fighters.names_like(SERVER, "qq", 25),
    "own matches": lambda services: services.archive.search(SERVER, 1, "", 25, None),
    "matches": lambda services: services.archive.search(SERVER, 1, "a", 25, "duel"),
    "start-up": lambda services: services.match_timers.restart_turns(lambda _: True, 60),
}


@pytest.fixture
def short_searches(monkeypatch):
    monkeypatch.setattr(match_repo, "RECENT_SEATS", 100)
    monkeypatch.setattr(fighter_repo, "SEARCHED_IN_FULL", 2)


async def steps_taken(path):
    store, steps = await open_unsynced(path), dict.fromkeys(QUESTIONS, 0)
    try:
        for what, ask in QUESTIONS.items():

            def tally(what=what):
                steps[what] += 1

            await store._driver.reader._connection.set_progress_handler(tally, 1)
            await ask(Arena(store).services)
    finally:
        await store.close()
    return steps


@pytest.fixture
async def played(tmp_path):
    await play_history(tmp_path / "played.db")
    return tmp_path / "played.db"


async def test_ten_times_the_history_adds_only_the_counting_of_pages(played, tmp_path, short_searches):
    paths = [shutil.copy(played, tmp_path / f"{copies}.db") for copies in (5, 50)]
    for path in paths:
        multiply(path, int(path.stem))
    short, long = [await steps_taken(path) for path in paths]
    a_row = {"guilds": 2 * 45, "pig": 20 * 45}
    assert {what: long[what] for what in QUESTIONS if long[what] > 1.2 * short[what] + 5 * a_row.get(what, 0)} == {}


async def test_the_running_totals_are_worked_out_for_an_older_database(played):
    before = await contents(played)
    store = await open_unsynced(played)
    async with store.transaction(SERVER) as tx:
        for index in ("guilds_by_standing", "drill_bests_by_standing", "match_players_by_age", "match_players_by_name"):
            await tx.run(f"DROP INDEX {index}")
        for undo in ("DROP TABLE pig_records", "ALTER TABLE guilds DROP wins", "ALTER TABLE guilds DROP losses"):
            await tx.run(undo)
        await schema.write_version(tx, 16)
        await schema.migrate(tx, 17)
    await store.close()
    after = await contents(played)
    assert before["pig_records"]
    assert all(guild[-1] and guild[-2] for guild in before["guilds"])
    assert (after["pig_records"], after["guilds"]) == (before["pig_records"], before["guilds"])


async def test_the_start_of_a_name_finds_any_fighter_and_comes_first(arena, short_searches):
    for member, name in enumerate(["Asa", "Isa", "Sam", "Sara"], 3):
        await arena.create(member, name)
    await arena.edit(4, rank_points=5)
    assert await arena.services.fighters.names_like(SERVER, "sa", 25) == ["Sam", "Sara", "Isa"]
    assert await arena.services.fighters.names_like(SERVER, "sa", 2) == ["Sam", "Sara"]


async def test_the_whole_name_finds_a_match_that_is_no_longer_recent(arena, monkeypatch):
    monkeypatch.setattr(match_repo, "RECENT_SEATS", 2)
    await arena.create_up_to(4)
    await arena.win_by_forfeit(1, 2)
    await arena.win_by_forfeit(3, 4)
    found = [await arena.services.archive.search(SERVER, 1, typed, 25, None) for typed in ("ight", "fighter 2")]
    assert [[one.names for one in listed] for listed in found] == [
        [["Fighter 3", "Fighter 4"]],
        [["Fighter 1", "Fighter 2"]],
    ]
