"""What a line of the log says about its member, stored beside its text so that a deletion need not parse that.

A character may have been renamed or deleted since, and then only these lines have its old name.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter

from bot.core.errors import DAMAGE
from bot.tabletop.sessions.models import EntryKind, LogRow

KINDS = (EntryKind.SESSION, EntryKind.SHEET, EntryKind.RENAME)
"""The kinds of line that may have an identity."""


@dataclass(frozen=True)
class Identity:
    characters: Sequence[str] = ()
    is_dm: bool = False

    def to_json(self) -> str:
        return _ADAPTER.dump_json(self, exclude_defaults=True).decode()


_ADAPTER = TypeAdapter(Identity)

# Version 0.1.0 stored only these sentences. The patterns must not follow later changes of wording.
_OLD_NAMES: dict[str, re.Pattern[str]] = {
    EntryKind.SESSION: re.compile(r".* joins as (.+)\."),
    EntryKind.SHEET: re.compile(r"(.+?): .*"),
    EntryKind.RENAME: re.compile(r"(.+) is now called (.+)\."),
}
_OLD_DM = re.compile(r" starts the session as its DM| takes over as DM")


def identity_in(line: LogRow) -> Identity:
    if line.quotes is not None:
        with suppress(*DAMAGE):
            return _ADAPTER.validate_json(line.quotes)
    found = _OLD_NAMES[line.kind].fullmatch(line.text)
    return Identity(found.groups() if found else (), is_dm=bool(_OLD_DM.search(line.text)))
