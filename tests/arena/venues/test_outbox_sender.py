"""Getting boards, fights and notices to a Discord that fails or refuses."""

import pytest

from bot.arena.nights.rules import NightPhase
from bot.arena.nights.service import Nights
from bot.arena.rules.actions import Withdraw
from bot.arena.rules.state import Phase
from bot.arena.venues.outbox import NoticeType
from bot.arena.venues.repo import venues_of
from bot.arena.venues.venue import MissingPermission
from bot.live.delivery import Placement
from bot.scheduler import repo as scheduler_repo
from tests.service_harness import HOST, MINUTE, SERVER


async def place_of(arena, ref):
    return (await arena.services.matches.snapshot(ref)).placement[:2]


async def test_a_notice_that_failed_is_sent_once_even_after_a_restart_and_holds_up_no_fight(arena):
    arena.publisher.down = {"announce", "show_board"}
    await arena.open_night()
    ref = await arena.agree()
    assert (arena.last.ref, arena.publisher.notices, arena.publisher.boards) == (ref, [], [])
    arena.publisher.down = set()
    arena.restart()
    await arena.run_for(5)
    assert ([one.kind for one in arena.publisher.notices], len(arena.publisher.boards)) == (
        [NoticeType.CALL_FOR_FIGHTS],
        1,
    )
    await arena.run_for(MINUTE)
    assert len(arena.publisher.notices) == 1


@pytest.mark.parametrize("failing", ["announce", "show_board"])
async def test_a_nights_venue_is_deleted_only_once_its_last_board_and_report_are_out(arena, failing):
    await arena.open_night()
    arena.publisher.down = {failing}
    await arena.services.night_host.close(HOST)
    await arena.run_for(20)
    arena.publisher.down = set()
    await arena.run_for(5)
    db = arena.store.reader
    assert (arena.publisher.boards[-1].phase, len(arena.publisher.reports)) == (NightPhase.OVER, 1)
    assert (await venues_of(db, SERVER), await scheduler_repo.next_wakeup(db)) == ({}, None)


async def test_an_unchanged_board_is_edited_every_five_minutes_in_case_it_was_deleted(arena):
    await arena.open_night()
    await arena.run_for(10 * MINUTE - 1)
    assert len(arena.publisher.boards) == 2


async def test_each_ring_keeps_its_thread_and_a_deleted_one_is_replaced(arena, monkeypatch):
    async def in_the_channel(match, before):
        arena.presenter.shown.append(match)
        return Placement(70, None, 1)

    await arena.open_night()
    places = []
    for deleted in (False, False, True, False):
        with monkeypatch.context() as patch:
            if deleted:
                patch.setattr(arena.presenter, "present", in_the_channel)
            ref = await arena.agree()
        places.append(await place_of(arena, ref))
        await arena.act(ref, Withdraw(1))
    assert places == [(701, 70), (701, 70), (70, None), (702, 70)]


async def test_a_server_can_keep_fights_in_the_channel(arena):
    await arena.configure(ring_threads=False)
    await arena.open_night()
    assert (await place_of(arena, await arena.agree()), arena.publisher.threads) == ((70, None), [])


async def test_the_time_to_get_ready_starts_once_the_fight_is_posted(arena):
    await arena.open_night()
    arena.publisher.down = {"create_ring_thread"}
    ref = await arena.agree()
    await arena.run_for(200)
    arena.publisher.down = set()
    await arena.run_for(5)
    assert (arena.last.ref, arena.last.view.phase, arena.last.deadline) == (ref, Phase.ANNOUNCED, arena.now + 180)


async def test_a_missing_permission_is_named_to_the_host_once_a_night_and_the_fights_go_on(arena):
    await arena.create_up_to(4)
    arena.publisher.lacks = {MissingPermission.THREADS}
    await arena.open_night()
    first = await arena.agree(1, 2)
    arena.restart()
    assert [await place_of(arena, ref) for ref in (first, await arena.agree(3, 4))] == [(70, None)] * 2
    assert arena.publisher.notices_of(NoticeType.PERMISSION) == [(MissingPermission.THREADS.explanation, (HOST.id,))]


async def test_where_nothing_can_be_posted_the_hosts_log_says_so_once(arena):
    arena.publisher.lacks = {MissingPermission.POSTING}
    await arena.open_night()
    await arena.run_for(11 * MINUTE)
    acts = (await arena.services.moderation.log(SERVER, 0, 0)).items
    assert [(act.host_id, act.what) for act in acts] == [
        (None, MissingPermission.POSTING.explanation),
        (HOST.id, "opened the night"),
    ]


async def test_a_night_that_fails_is_logged_and_tried_again(arena, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(Nights, "advance", None)
        await arena.open_night()
    assert caplog.messages == [f"Nights and tournaments failed for {SERVER}, and will be tried again"]
    assert arena.publisher.notices == []
    caplog.clear()
    await arena.run_for(30)
    assert [one.kind for one in arena.publisher.notices] == [NoticeType.CALL_FOR_FIGHTS]
