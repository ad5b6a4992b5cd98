"""Looking back on a session: its recap, and its log as a file."""

import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from bot.hosting import names
from bot.hosting.clock import Clock
from bot.hosting.evening.seats import Actor, any_session, require_dm
from bot.refusal import Refusal
from bot.store import sessions
from bot.store.database import Store
from bot.store.session import Reader
from bot.store.sessions import Line, Session
from bot.store.sessions import Part as Part

LARGEST_UNZIPPED = 8_000_000  # Discord takes 10 MiB.


class Happening(StrEnum):
    """The kinds of log entry that a recap or a reminder tells apart. They are stored, so they never change."""

    SESSION = "session"
    PAUSE = "pause"
    RESUME = "resume"
    CHECK = "check"
    NOTABLE = "notable"
    SECRET = "secret"
    AWARD = "award"
    FIGHT = "fight"


@dataclass(frozen=True)
class Recap:
    session: Session
    cast: list[Part]
    log: list[Line]
    as_of: int

    @property
    def seconds_played(self) -> int:
        played, since = 0, self.session.started_at
        for line in self.log:
            if line.kind == Happening.PAUSE:
                played += line.at - since
            elif line.kind == Happening.RESUME:
                since = line.at
        return played if self.session.paused_at else played + (self.session.ended_at or self.as_of) - since

    @property
    def sittings(self) -> int:
        return 1 + len(self.told(Happening.RESUME))

    def told(self, kind: Happening) -> list[str]:
        """As the players may read them."""
        return [line.text for line in self.log if line.kind == kind and line.text]

    def file(self, *, with_secrets: bool) -> tuple[str, bytes]:
        stem = "-".join(re.findall(r"[a-z0-9]+", self.session.title.lower())) or "session"
        name = f"{stem}-dm" if with_secrets else stem
        data = self._transcript(with_secrets).encode()
        if len(data) <= LARGEST_UNZIPPED:
            return f"{name}.txt", data
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{name}.txt", data)
        return f"{name}.zip", packed.getvalue()

    def _transcript(self, with_secrets: bool) -> str:
        copy = "The DM's copy, with secrets." if with_secrets else "The players' copy."
        written, day = [self.session.title, f"{copy} Times are UTC."], None
        for line in self.log:
            text = f"[secret] {line.secret_text}" if with_secrets and line.secret_text else line.text
            if not text:
                continue
            moment = datetime.fromtimestamp(line.at, UTC)
            if moment.date() != day:
                day = moment.date()
                written += ["", day.isoformat()]
            # Indented, so that no text can pose as an entry of its own.
            written.append(f"{moment:%H:%M}  " + "\n       ".join(text.splitlines()))
        return "\n".join(written) + "\n"


async def recap_of(db: Reader, session: Session, now: int) -> Recap:
    return Recap(session, await sessions.cast(db, session.id), await sessions.log(db, session.id), now)


class Chronicle:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def shelf(self, actor: Actor) -> dict[str, Session]:
        """The sessions that a member may look back on, newest first, each under a name of its own."""
        shelf, seen = {}, Counter[str]()
        for session in reversed(await sessions.in_reach(self._store.reader, *actor)):
            name = f"{session.title}, {datetime.fromtimestamp(session.started_at, UTC):%Y-%m-%d}"
            seen[names.key(name)] += 1
            count = seen[names.key(name)]
            shelf[name if count == 1 else f"{name} ({count})"] = session
        return dict(reversed(shelf.items()))

    async def find(self, actor: Actor, typed: str | None) -> Recap:
        """With no name, the channel's latest."""
        shelf = await self.shelf(actor)
        if typed is None:
            session = next((one for one in shelf.values() if one.channel_id == actor.channel_id), None)
            if session is None:
                raise Refusal("This channel has had no session. /session start makes you the DM of one.")
        else:
            # A bare title means the newest that has it.
            named = {one.title: one for one in reversed(shelf.values())} | shelf
            session = named[names.find(typed, list(named), str, missing="There is no session")]
        return await recap_of(self._store.reader, session, self._clock())

    async def for_dm(self, dm: Actor, session_id: int) -> Recap:
        session = await any_session(self._store.reader, dm, session_id)
        require_dm(session, dm)
        return await recap_of(self._store.reader, session, self._clock())
