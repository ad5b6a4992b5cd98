"""A limit on one request's counting. The cost is estimated, not timed, so an answer is the same on every machine."""

STEP = 120
"""The cost of one iteration of a Python loop. A unit of cost is about a nanosecond."""
FULL_BUDGET = 3_000_000_000
MAX_BYTES = 250_000_000
_DIGIT_BITS = 30
_KARATSUBA_DIGITS = 70
_BYTES_PER_OUTCOME = 130


class TooCostly(Exception):
    """Exact counting ran over its budget. The caller can still estimate by sampling."""


class Budget:
    def __init__(self, limit: int = FULL_BUDGET) -> None:
        self._left = limit

    def spend(self, cost: float) -> None:
        self._left -= int(cost)
        if self._left < 0:
            raise TooCostly

    def allocate(self, outcomes: int, bits: int, *, beside: int = 0) -> None:
        """Account for the memory of `outcomes` more weights, in a table that has `beside` already."""
        size = _BYTES_PER_OUTCOME + bits // 8
        if (outcomes + beside) * size > MAX_BYTES:
            raise TooCostly
        self.spend(outcomes * size)


def product_cost(bits: int, other_bits: int) -> float:
    """The cost of multiplying two integers, and adding the product to a third."""
    short, long = sorted((bits // _DIGIT_BITS + 1, other_bits // _DIGIT_BITS + 1))
    saving = min(_KARATSUBA_DIGITS / short, 1) ** 0.415
    return float(STEP + 1.5 * long * (short * saving + 2))
