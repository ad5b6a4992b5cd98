from contextlib import suppress
from datetime import UTC, datetime

from bot.core.errors import Refusal
from cogs.core.gate import MemberLimit


def admitted(limit, seconds, member=1, *, is_autocomplete=False):
    count = 0
    for second in seconds:
        with suppress(Refusal):
            limit.count(member, datetime.fromtimestamp(second, UTC), is_autocomplete=is_autocomplete)
            count += 1
    return count


def test_autocomplete_has_a_limit_of_its_own():
    limit, minute = MemberLimit(240), [step / 15 for step in range(900)]
    assert admitted(limit, minute, is_autocomplete=True) == 720
    assert admitted(limit, [59]) == 1
    assert admitted(limit, [60], is_autocomplete=True) == 1


def test_a_minutes_worth_cannot_come_in_one_second():
    limit = MemberLimit(240)
    assert admitted(limit, [0] * 100) == 20
    assert admitted(limit, [0], member=2) == admitted(limit, [1]) == 1
