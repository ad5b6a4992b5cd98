"""Giving a fighter a portrait, an entrance line and a victory line."""

from bot.arena.fighters.rules import Fighter, Style, require_idle
from bot.arena.fighters.service import owned_fighter
from bot.arena.styles import repo
from bot.arena.styles.picture import portrait_of
from bot.core.errors import Refusal
from bot.core.names import key, tidy
from bot.core.workers.pool import Workers
from bot.db.store import Store

MAX_LINE_LENGTH = 150
MAX_UPLOAD_SIZE = 10 * 2**20
SECONDS_FOR_A_PORTRAIT = 15


class Styles:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers

    async def of(self, fighter: Fighter) -> Style:
        return await repo.get(self._store.reader, fighter.id)

    async def change(
        self,
        fighter: Fighter,
        *,
        entrance: str | None = None,
        victory: str | None = None,
        portrait: bytes | None = None,
    ) -> Style:
        """`None` leaves a part as it is, and an empty value removes it."""
        if entrance is None and victory is None and portrait is None:
            return await self.of(fighter)
        entrance, victory = (line and _checked(line) for line in (entrance, victory))
        if portrait:
            portrait = await self._workers.run(portrait_of, portrait, seconds=SECONDS_FOR_A_PORTRAIT)
        async with self._store.transaction(fighter.server_id) as tx:
            require_idle(await owned_fighter(tx, fighter.server_id, fighter.owner_id, fighter.id))
            old = await repo.get(tx, fighter.id)
            style = Style(
                old.entrance if entrance is None else entrance,
                old.victory if victory is None else victory,
                old.portrait if portrait is None else portrait,
            )
            await repo.save(tx, fighter.server_id, fighter.id, style)
        return style


def _checked(line: str) -> str:
    if len(line := tidy(line)) > MAX_LINE_LENGTH:
        raise Refusal(f"A line has at most {MAX_LINE_LENGTH} characters, and that one has {len(line)}.")
    if not key(line):
        raise Refusal("That line has nothing visible in it. To remove a line, use /fighter style with no options.")
    return line
