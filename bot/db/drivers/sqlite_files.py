"""Keeping a SQLite file together with its own `-wal`, which holds the latest commits.

SQLite pairs the two by name alone. It wipes a `-wal` whose file is gone, mixes one into any file that takes the name,
and goes on writing to files that have been deleted. So each `-wal` is given a random stamp in the database's header,
beside the stamp of the file that it continues. A checkpoint copies the header into the file, so the file that belongs
to a `-wal` always has one of those two stamps.
"""

import os
import secrets
import sqlite3
import struct
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from bot.core.errors import Unavailable

STAMPS = 1 << 15
"""Two fit in the header's `user_version`. A file that has never been stamped has 0."""

# From SQLite's "Database File Format".
_WAL_HEADER = struct.Struct(">8xI4x8s8x")  # The page size, and the salt of the frames that count.
_FRAME = struct.Struct(">I4x8s8x60xI")  # A page's number, its salt, and what in page 1 is the `user_version`.
_FRAME_HEADER_SIZE = 24


def sidecar(path: Path, suffix: str) -> Path:
    """SQLite follows a link, and keeps its other files beside the target."""
    return Path(f"{path.resolve()}{suffix}")


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def new_stamp(previous: int = 0) -> int:
    """A random stamp that is neither 0 nor `previous`."""
    return (previous + secrets.randbelow(STAMPS - 2)) % (STAMPS - 1) + 1


def require_own_wal(path: Path) -> None:
    """Call it before SQLite opens the file."""
    wal, left_behind = sidecar(path, "-wal"), Path(f"{path}-wal")
    if os.name == "posix" and size_of(left_behind) and left_behind.resolve() != wal.resolve():
        raise Unavailable(
            f"it is now a link, and {left_behind} holds the latest data of the file that was here."
            f" If the link leads to that file, move the -wal to {wal}. To go on without that data, delete the -wal"
        )
    if not size_of(wal):
        return
    if not size_of(path):
        state = "empty" if path.exists() else "missing"
    elif _is_wal_of_another(path, wal):
        state = "not the file that was here"
    else:
        return
    raise Unavailable(
        f"it is {state}, and {wal} holds the latest data of the file that was. Put that file back,"
        " or move the -wal to where that file is now. To go on without that data, delete the -wal"
    )


def _is_wal_of_another(path: Path, wal: Path) -> bool:
    before, in_wal, after = _stamp_of(path), _stamps_in(wal), _stamp_of(path)
    # If it changes, a running bot is in mid-checkpoint. A `-wal` that another program began may have no stamp.
    return before == after and bool(in_wal) and after not in in_wal


def _stamp_of(path: Path) -> int | None:
    """The stamp in the main file. It is read through SQLite: closing a plain `open` would drop our POSIX locks."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as db:
        db.execute("PRAGMA writable_schema = ON")  # Or a file that a checkpoint is still extending is called malformed.
        return int(db.execute("PRAGMA user_version").fetchone()[0]) % STAMPS
    return None


def _stamps_in(wal: Path) -> set[int]:
    stamps: set[int] = set()
    with suppress(FileNotFoundError, struct.error), wal.open("rb", buffering=0) as file:  # To its end.
        page_size, current_salt = _WAL_HEADER.unpack(file.read(_WAL_HEADER.size))
        while True:
            page, salt, version = _FRAME.unpack(file.read(_FRAME.size))
            if salt != current_salt or not page_size:
                break
            if page == 1:
                stamps.update(divmod(version, STAMPS))
            file.seek(_FRAME_HEADER_SIZE + page_size - _FRAME.size, os.SEEK_CUR)
    return stamps


class FileGuard:
    """Notices when the files of an open database are moved, deleted, replaced or overwritten.

    It runs on the event loop, since a `stat` takes far less than a trip to a thread.
    """

    def __init__(self, path: Path, version: int | None, on_displaced: Callable[[], None]) -> None:
        """`version` is the open database's `user_version`, or None to leave the stamps to the bot that has the file."""
        self._path = path.absolute()
        files = [self._path, sidecar(path, "-wal"), sidecar(path, "-shm")]
        self._identities = {file: file.stat() for file in files if file.exists()}
        self._on_displaced = on_displaced
        self._newest = None if version is None else version % STAMPS
        self._in_file = _stamp_of(path)
        self._modified_at = self._identities[self._path].st_mtime_ns
        self._pending_stamp: str | None = None
        self._is_displaced = False
        self.is_overwritten = False

    def check(self) -> None:
        """Raises `Unavailable` for as long as a commit could be lost."""
        for file, known in self._identities.items():
            try:
                found = file.stat()
            except OSError:
                found = None
            if not (found and os.path.samestat(found, known)):
                if not self._is_displaced:
                    self._is_displaced = True
                    self._on_displaced()
                raise Unavailable(f"{file} was moved, deleted or replaced. Put it back, or stop the bot")
            if file is self._path and found.st_mtime_ns != self._modified_at and self._newest is not None:
                self._read_stamp(found.st_mtime_ns)
        self._is_displaced = False

    def stop(self) -> None:
        """Check a last time, before closing the database removes its `-wal`."""
        with suppress(Unavailable):
            self.check()
        self._identities = {}

    def _read_stamp(self, modified_at: int) -> None:
        stamp = _stamp_of(self._path)
        self.is_overwritten = stamp not in (self._in_file, self._newest)
        if self.is_overwritten:
            raise Unavailable(f"{self._path} was overwritten. Stop the bot, and restore a backup")
        self._in_file, self._modified_at = stamp, modified_at

    def stamp_statement(self) -> str | None:
        """A statement for the next commit, if a checkpoint has caught up and SQLite may begin the `-wal` again."""
        if self._newest is not None and self._in_file == self._newest:
            previous, self._newest = self._newest, new_stamp(self._newest)
            self._pending_stamp = f"PRAGMA user_version = {previous * STAMPS + self._newest}"
        return self._pending_stamp

    def record_commit(self) -> None:
        self._pending_stamp = None
