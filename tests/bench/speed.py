"""Measures odds, rolling and Pig beside their peers, and writes the figures into docs/speed.md."""

import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

from tests.bench import odds, pig, rolls
from tests.docs.markdown import table

PAGE = Path(__file__).parents[2] / "docs" / "speed.md"
MARK = "<!-- `make bench` writes all that follows. -->"
# With the peer, and the least geometric mean of the ratios.
RACES = {
    "Odds": (odds, f"icepool {version('icepool')}", 25),
    "Rolling": (rolls, f"d20 {version('d20')}", 3),
    "Pig": (pig, f"Value iteration in numpy {version('numpy')}", 10),
}


def milliseconds(seconds):
    return f"{float(f'{seconds * 1000:.3g}'):g}"


def processor():
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine())


def main():
    sections, all_met = [f"Python {platform.python_version()} on {os.cpu_count()} cores of an {processor()}."], True
    for name, (bench, peer, target) in RACES.items():
        timings = bench.measure()
        ratios = [theirs / ours for _, ours, theirs in timings]
        met = min(ratios) >= 1 and geometric_mean(ratios) >= target
        all_met &= met
        rows = [
            [f"`{work}`" if timings[1:] else work, milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}"]
            for work, ours, theirs in timings
        ]
        verdict = f"**{geometric_mean(ratios):.1f} times faster**{' by the geometric mean' if timings[1:] else ''}"
        sections += [
            f"## {name}\n\n{verdict}. The target ({target}, and never slower) is {'met' if met else '**missed**'}.",
            table(["Work", "Ours, ms", f"{peer}, ms", "Times faster"], rows),
        ]
    growth = [
        [f"`{small}` to `{large}`", f"{time:.0f}", f"{memory:.0f}"] for small, large, time, memory in odds.growth()
    ]
    sections += ["## At ten times the dice", table(["Odds of", "Times the time", "Times the memory"], growth)]
    PAGE.write_text("\n\n".join([PAGE.read_text("utf-8").partition(MARK)[0] + MARK, *sections]) + "\n", "utf-8")
    print("\n\n".join(sections))
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
