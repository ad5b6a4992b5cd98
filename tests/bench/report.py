"""Writing a benchmark's figures into its page of the docs."""

import os
import platform
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
MARK = "<!-- `make bench` writes all that follows. -->"


def milliseconds(seconds):
    return f"{float(f'{seconds * 1000:.3g}'):g}"


def verdict(target, met):
    return f"The target ({target}) is {'met' if met else '**missed**'}."


def machine():
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    processor = next((line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine())
    return f"Python {platform.python_version()} on {os.cpu_count()} cores of an {processor}."


def publish(name, sections):
    page = DOCS / name
    page.write_text("\n\n".join([page.read_text("utf-8").partition(MARK)[0] + MARK, *sections]) + "\n", "utf-8")
    print(f"The figures are in docs/{name}.")
