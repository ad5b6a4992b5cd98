"""`critfizzle check`: whether a database agrees with itself. Each feature supplies its tables and its own check."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from bot.db.hooks import AuditCheck
from bot.db.protocols import ReadSnapshot
from bot.db.tables import Table


@dataclass(frozen=True)
class Audit:
    problems: list[str]
    summary: str
    """For when there are no problems."""


async def run_checks(db: ReadSnapshot, tables: Iterable[Table], checks: Iterable[AuditCheck]) -> Audit:
    problems = await db.integrity_problems()
    for table in tables:
        problems += await _damaged_json(db, table)
    counts, notes = [], []
    for check in checks:
        findings = await check(db)
        problems += findings.problems
        counts += [f"{what}: {count}" for what, count in findings.counts.items()]
        if findings.note:
            notes.append(findings.note)
    return Audit(problems, " ".join(["All is in order.", f"{'; '.join(counts).capitalize()}.", *notes]))


async def _damaged_json(db: ReadSnapshot, table: Table) -> list[str]:
    """Neither database checks the JSON in a text column."""
    problems = []
    for column in table.audited_json:
        async for key, text in table.all_texts(db, column):
            try:
                json.loads(text)
            except ValueError:
                problems.append(f"Table {table.name}, {table.key} {key}: its {column} is damaged.")
    return problems
