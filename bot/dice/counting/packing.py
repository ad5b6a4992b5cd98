"""A row of weights as one long integer, so that Python's own arithmetic works on all of them at once."""

import struct
from collections.abc import Iterable, Sequence

WORD = 8


def width_for(out_of: int) -> int:
    """In bytes. No weight is above `out_of`, so none carries into the next."""
    return max(out_of.bit_length() // 8 + 1, WORD)


def pack(row: Sequence[int], width: int) -> int:
    if width == WORD:
        return int.from_bytes(struct.pack(f"<{len(row)}Q", *row), "little")
    return int.from_bytes(b"".join([weight.to_bytes(width, "little") for weight in row]), "little")


def unpack(packed: int, width: int) -> Iterable[int]:
    length = -(-packed.bit_length() // (8 * width))
    row = packed.to_bytes(length * width, "little")
    if width == WORD:
        return struct.unpack(f"<{length}Q", row)
    return [int.from_bytes(row[at : at + width], "little") for at in range(0, len(row), width)]
