"""SQLite's own checks of the file."""

from bot.store.session import Reader


async def faults(db: Reader) -> list[str]:
    damage = [f"The file is damaged: {line}" for (line,) in await db.all("PRAGMA integrity_check") if line != "ok"]
    orphans = await db.all("PRAGMA foreign_key_check")
    return damage + [f"A row of {row['table']} refers to a missing row of {row['parent']}." for row in orphans]
