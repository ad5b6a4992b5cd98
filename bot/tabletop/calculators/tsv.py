"""The calculators' tab-separated tables."""

import csv
from collections.abc import Iterator
from importlib import resources


def rows(path: str) -> Iterator[dict[str, str]]:
    """`path` is relative to this package. Missing cells at the end of a row are empty."""
    lines = resources.files(__package__).joinpath(path).read_text("utf-8").splitlines()
    return csv.DictReader(lines, delimiter="\t", restval="")


def aliases(row: dict[str, str]) -> list[str]:
    return list(filter(None, row["aliases"].split(",")))
