"""Row ids, made by the program so that no database has to."""

import secrets
import time

_EPOCH_MS = 1_767_225_600_000  # 2026-01-01, which keeps ids within BIGINT until 2095.
_RANDOM_BITS = 22
_last = 0


def new_id() -> int:
    """Ids rise with time; their random low bits keep separate processes apart."""
    global _last
    milliseconds = max(0, time.time_ns() // 1_000_000 - _EPOCH_MS)
    _last = max(_last + 1, milliseconds << _RANDOM_BITS | secrets.randbits(_RANDOM_BITS))
    return _last


def created_at(id_: int) -> float:
    """When `new_id` made it, in seconds since 1970."""
    return ((id_ >> _RANDOM_BITS) + _EPOCH_MS) / 1000
