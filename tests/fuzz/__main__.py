"""Fuzzes one target with atheris. It goes on after a fault, and exits with 1 if there was any."""

import argparse
import os
import re
import signal
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path
from random import Random

import atheris

from tests.fuzz import TARGETS
from tests.fuzz.mutation import ODD_WORDS, mutated

ROOT = Path(__file__).parents[2]
SLOWEST = 2
"""Seconds of processor time for one input, instrumented."""


class Run:
    def __init__(self, target, folder, seconds):
        self.target, self.folder, self.seconds = target, folder, seconds
        self.started = time.monotonic()
        self.executions = self.accepted = 0
        self.faults = {}

    def try_input(self, data):
        self.executions += 1
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, SLOWEST)
            self.accepted += self.target.check(data)
        except Exception as error:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            self.keep(error, data)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if time.monotonic() - self.started > self.seconds:
            self.finish()

    def keep(self, error, data):
        """The shortest input for each kind of error at each of our lines."""
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if frame.filename.startswith((str(ROOT / "bot"), self.target.__file__))]
        name = f"{type(error).__name__}-{Path(ours[-1].filename).stem}-{ours[-1].lineno}"
        if name not in self.faults or len(data) < len(self.faults[name]):
            self.faults[name] = data
            (self.folder / f"{name}.input").write_bytes(data)
            (self.folder / f"{name}.txt").write_text("".join(traceback.format_exception(error)), "utf-8", "replace")

    def finish(self):
        minutes = (time.monotonic() - self.started) / 60
        spent = f"{minutes:.1f} min ({time.process_time():.0f} s of processor time)"
        print(f"{self.executions:,} inputs in {spent}, {self.accepted:,} accepted, {len(self.faults)} faults")
        for name in self.faults:
            print(self.folder / f"{name}.txt")
        sys.stdout.flush()
        os._exit(bool(self.faults))  # libFuzzer would take SystemExit for a crash.


def too_slow(*_):
    raise TimeoutError(f"over {SLOWEST} s")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=180)
    arguments = parser.parse_args()
    with atheris.instrument_imports(include=["bot"]):
        target = import_module(f"tests.fuzz.{arguments.target}")

    folder = ROOT / "build" / "fuzz" / arguments.target
    corpus, dictionary = folder / "corpus", folder / "dictionary"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.SEEDS):
        (corpus / f"seed-{number}").write_bytes(seed)
    # What failed last time is tried again.
    for old in folder.glob("*.input"):
        old.replace(corpus / old.stem)
        old.with_suffix(".txt").unlink(missing_ok=True)
    words = sorted({word.encode() for word in (*target.WORDS, *ODD_WORDS)})
    escaped = (re.sub("(..)", r"\\x\1", word.hex()) for word in words if 0 < len(word) <= 64)
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped))

    def mutate(data, most, seed):
        rng = Random(seed)
        if rng.random() < 0.15:  # Most of a corpus is refused early, and would never reach the round trip.
            data = rng.choice(target.SEEDS)[:most]
        return atheris.Mutate(data, most) if rng.random() < 0.3 else mutated(data, words, rng)[:most]

    signal.signal(signal.SIGVTALRM, too_slow)
    flags = [f"-dict={dictionary}", f"-max_len={target.MAX_SIZE}", f"-artifact_prefix={folder}/", "-verbosity=0"]
    flags.append("-entropic_scale_per_exec_time=1")  # Or a few long inputs take all the time.
    run = Run(target, folder, arguments.seconds)
    atheris.Setup([sys.argv[0], *flags, str(corpus)], run.try_input, custom_mutator=mutate)
    atheris.Fuzz()


main()
