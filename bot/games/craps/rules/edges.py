"""House edges, worked out exactly from the payouts, before any rounding to whole chips."""

from fractions import Fraction
from functools import cache
from itertools import count, product

from bot.games.craps.rules.bets import SIDES, Bet
from bot.games.craps.rules.payouts import Faces, OddsLimit, commission_rate, cost, moved, outcome

_ROLLS: list[Faces] = list(product(range(1, SIDES + 1), range(1, SIDES + 1)))


@cache
def edge(bet: Bet) -> Fraction:
    """The share that the house expects to keep of all that is put down, commission included. A push counts."""
    fee = commission_rate(bet)
    return (fee - _mean_gain(bet)) / (1 + fee)


@cache
def edge_with_odds(line: Bet, limit: OddsLimit) -> Fraction:
    """For a new line bet that is always backed in full, as a share of the total staked."""
    points = [moved(line, faces) for faces in _ROLLS if outcome(line, faces) is None]
    backing = [(limit.allows(point) / len(_ROLLS), point.odds) for point in points]
    lost = edge(line) + sum(stake * edge(odds) for stake, odds in backing)
    return lost / (1 + sum(stake for stake, _ in backing))


@cache
def prices(bet: Bet) -> list[Fraction]:
    """All that a chip can win, the least first."""
    return sorted({gain for faces in _ROLLS if (gain := outcome(bet, faces)) and gain > 0})


def _is_rounded_against(bet: Bet, stake: int) -> bool:
    """Whether whole chips make this stake pay less, or cost more, than the bet's edge assumes."""
    overcharged = cost(bet, stake) > stake * (1 + commission_rate(bet))
    return overcharged or any((stake * price).denominator > 1 for price in prices(bet))


def next_exact_stake(bet: Bet, stake: int) -> int:
    return next(higher for higher in count(stake) if not _is_rounded_against(bet, higher))


@cache
def _mean_gain(bet: Bet) -> Fraction:
    gains = []
    for faces in _ROLLS:
        if (gain := outcome(bet, faces)) is not None:
            gains.append(gain)
        elif (onward := moved(bet, faces)) != bet:
            gains.append(_mean_gain(onward))
    return sum(gains) / Fraction(len(gains))
