"""How much one member's costly commands slow other servers. Run alone, it prints its figures and writes no page."""

import argparse
import asyncio
import random
import sys
import tempfile
from pathlib import Path

from tests.bench.report import milliseconds, verdict
from tests.docs.markdown import table
from tests.wire import noisy
from tests.wire.people import RUN, BotProcess
from tests.wire.standin import Standin

MAX_RATIO = 3
SECONDS_EACH = 5


def _row(kind, quiet, loud):
    calm, disturbed = noisy.percentile_99(*quiet), noisy.percentile_99(*loud)
    return [kind, milliseconds(calm), milliseconds(disturbed), f"{disturbed / calm:.2f}"]


async def noise(folder, seconds_each=SECONDS_EACH):
    async with Standin() as discord:
        found = await noisy.measure(discord, BotProcess(discord, RUN, folder), random.Random(1), seconds_each)
    met = found.ratio <= MAX_RATIO and not discord.faults
    rows = [_row(kind, [found.quiet[kind]], [found.noisy[kind]]) for kind in sorted(found.quiet)]
    rows.append(_row("All", found.quiet.values(), found.noisy.values()))
    before, *laps = (f"{one:.0f}" for one in found.megabytes)
    return met, [
        "## One noisy member",
        verdict(f"no answer missed, level memory, and at most {MAX_RATIO} times a quiet run over all answers", met),
        *dict.fromkeys(discord.faults),
        table(["Other servers' answers", "Quiet: 99% within, ms", "Noisy: 99% within, ms", "Ratio"], rows),
        f"The bot took {before} MB before the noise, {' and '.join(laps)} MB after its laps, and "
        f"{found.peak_megabytes:.0f} MB at most. With its workers it ended at {found.megabytes_with_workers:.0f} MB.",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=SECONDS_EACH, help="for each costly thing, in each lap")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as folder:
        met, parts = asyncio.run(noise(Path(folder), seconds))
    print(*parts, sep="\n\n")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
