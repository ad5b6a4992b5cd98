import pytest

from bot.core.errors import Refusal
from bot.servers.service import MAX_PAYLOADS_PER_USER, PAYLOAD_DAYS_KEPT
from tests.service_harness import DAY


async def test_a_members_oldest_payload_goes_once_they_have_too_many(arena):
    payloads = arena.services.payloads
    others = await payloads.save(2, "another member's")
    texts = [f"text {number}" for number in range(MAX_PAYLOADS_PER_USER + 1)]
    digests = []
    for text in [*texts, texts[-1]]:  # The repeat takes no more room.
        arena.now += 1
        digests.append(await payloads.save(1, text))
    assert [await payloads.load(digest) for digest in (others, *digests[1:-1])] == ["another member's", *texts[1:]]
    with pytest.raises(Refusal, match="no longer"):
        await payloads.load(digests[0])


async def test_a_payload_expires(arena):
    digest = await arena.services.payloads.save(1, "text")
    arena.now += PAYLOAD_DAYS_KEPT * DAY + 1
    await arena.services.retention.sweep()
    with pytest.raises(Refusal, match="no longer"):
        await arena.services.payloads.load(digest)
