"""How much counting one request may do. It is reckoned, not timed, so an answer is the same on every machine."""

STEP = 120
"""The price of one turn of a Python loop. Prices are in about a nanosecond."""
FULL = 3_000_000_000
MAX_BYTES = 250_000_000
_DIGIT_BITS = 30
_KARATSUBA_DIGITS = 70
_BYTES_AN_OUTCOME = 130


class TooCostly(Exception):
    """Counting has been given up. An estimate is still to be had."""


class Budget:
    def __init__(self, funds: int = FULL) -> None:
        self._left = funds

    def spend(self, price: float) -> None:
        self._left -= int(price)
        if self._left < 0:
            raise TooCostly

    def hold(self, outcomes: int, bits: int, *, beside: int = 0) -> None:
        """For that many weights of that size, in a table that may have some already."""
        size = _BYTES_AN_OUTCOME + bits // 8
        if (outcomes + beside) * size > MAX_BYTES:
            raise TooCostly
        self.spend(outcomes * size)


def product_price(bits: int, other_bits: int) -> float:
    """Of multiplying two integers, and adding the product to a third."""
    short, long = sorted((bits // _DIGIT_BITS + 1, other_bits // _DIGIT_BITS + 1))
    saving = min(_KARATSUBA_DIGITS / short, 1) ** 0.415
    return float(STEP + 1.5 * long * (short * saving + 2))
