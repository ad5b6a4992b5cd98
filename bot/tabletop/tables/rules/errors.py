"""How much a table may hold, and how its faults are reported."""

from bot.core.errors import Refusal
from bot.tabletop.rules.files import MAX_ROWS

MAX_ROW_LENGTH = 1_500
MAX_REFERENCES = 200
MAX_PREAMBLE_LENGTH = 10
"""Lines of title and header."""

TOO_LARGE = "That file is over 1 MB, which is the most that a table can be. Split it into several tables."
TOO_MANY_ROWS = f"That has over {MAX_ROWS:,} rows, which is the most that a table can hold. Split it into several."


class BadLine(Refusal):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(line, fault)  # Both, so that it can be pickled on its way back from a worker.

    def __str__(self) -> str:
        return "Line {}: {}".format(*self.args)


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"
