"""Which live cards are behind their stored state."""

import pytest

from bot.live import repo
from bot.live.delivery import GIVE_UP_SECONDS, LiveRef, LiveRow
from bot.live.service import OVERDUE_SECONDS, LiveMessages

CARD = LiveRef("tracker", id=1, server_id=7, channel_id=70)
MESSAGE = 2**60


@pytest.fixture
def store(arena):
    return arena.store


async def change(store, now, message_id=None):
    async with store.transaction(CARD.server_id) as tx:
        await repo.mark_changed(tx, CARD, now, message_id)


async def test_a_change_made_during_a_draw_stays_to_be_shown(store):
    live = LiveMessages(store, lambda: 100)
    await change(store, 10)
    drawn = await live.get(CARD)
    await change(store, 20)
    await live.mark_shown(drawn, MESSAGE)
    assert (await live.unshown(), await live.get(CARD)) == ([CARD], LiveRow(CARD, MESSAGE, changes=1, changed_at=10))

    await live.mark_shown(await live.get(CARD), MESSAGE)
    assert await live.unshown() == []
    await change(store, 30)
    assert await live.get(CARD) == LiveRow(CARD, MESSAGE, changes=1, changed_at=30)


async def test_a_card_whose_place_is_not_kept_leaves_no_row_once_it_is_up_to_date(store):
    live = LiveMessages(store, lambda: 100)
    await change(store, 10, MESSAGE)
    drawn = await live.get(CARD)
    await change(store, 20, MESSAGE + 1)
    await live.mark_shown(drawn, None)
    assert (await live.get(CARD)).message_id == MESSAGE + 1
    await live.mark_shown(await live.get(CARD), None)
    assert await live.get(CARD) is None


async def test_a_start_leaves_out_a_card_that_has_waited_for_over_a_week(store):
    await change(store, 10)
    assert await LiveMessages(store, lambda: 10 + GIVE_UP_SECONDS).unshown() == [CARD]
    assert await LiveMessages(store, lambda: 11 + GIVE_UP_SECONDS).unshown() == []


async def test_a_change_is_left_to_its_interaction_before_it_is_overdue(store):
    await change(store, 10)
    assert await LiveMessages(store, lambda: 9 + OVERDUE_SECONDS).overdue() == []
    assert await LiveMessages(store, lambda: 10 + OVERDUE_SECONDS).overdue() == [CARD]
