import csv
from pathlib import Path

import pytest

from tests.dice.scripted import refused, rolled

with Path(__file__).with_name("dice_cases.tsv").open(encoding="utf-8", newline="") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["expression"])
def test_worked_case(case):
    if case["totals"] == "error":
        assert refused(case["expression"], case["faces"]).pointer()
    else:
        results = rolled(case["expression"], case["faces"])
        assert [result.total for result in results] == [int(total) for total in case["totals"].split()]
        assert results[0].comment == case["comment"]
