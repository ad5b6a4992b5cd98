"""Measures odds, rolling and Pig beside their peers, and writes the figures into docs/speed.md."""

import sys
from importlib.metadata import version
from statistics import geometric_mean

from tests.bench import odds, pig, rolls
from tests.bench.report import machine, milliseconds, publish, verdict
from tests.docs.markdown import table

# With the peer, and the least geometric mean of the ratios.
RACES = {
    "Odds": (odds, f"icepool {version('icepool')}", 25),
    "Rolling": (rolls, f"d20 {version('d20')}", 3),
    "Pig": (pig, f"Value iteration in numpy {version('numpy')}", 10),
}


def main():
    sections, all_met = [machine()], True
    for name, (bench, peer, target) in RACES.items():
        timings = bench.measure()
        ratios = [theirs / ours for _, ours, theirs in timings]
        met = min(ratios) >= 1 and geometric_mean(ratios) >= target
        all_met &= met
        rows = [
            [f"`{work}`" if timings[1:] else work, milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}"]
            for work, ours, theirs in timings
        ]
        lead = f"**{geometric_mean(ratios):.1f} times faster**{' by the geometric mean' if timings[1:] else ''}"
        sections += [
            f"## {name}\n\n{lead}. {verdict(f'{target}, and never slower', met)}",
            table(["Work", "Ours, ms", f"{peer}, ms", "Times faster"], rows),
        ]
    growth = [
        [f"`{small}` to `{large}`", f"{time:.0f}", f"{memory:.0f}"] for small, large, time, memory in odds.growth()
    ]
    sections += ["## At ten times the dice", table(["Odds of", "Times the time", "Times the memory"], growth)]
    print(*sections, sep="\n\n")
    publish("speed.md", sections)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
