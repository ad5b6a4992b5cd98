"""Whose data an operator means, from an id as it was pasted."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from bot.core.errors import Fatal
from bot.db.protocols import Reader
from bot.privacy.repo import holdings
from bot.privacy.repo.deletion_requests import Scope

MAX_ID = 2**63 - 1
_DIGITS = r"([1-9][0-9]{16,18})"
"""A deletion finds an id by its value, so a shorter number would be found in scores and times too."""
_PATTERNS = {
    Scope.MEMBER: re.compile(rf"{_DIGITS}|\\?<@!?{_DIGITS}>|@{_DIGITS}|https://[\w.]+/users/{_DIGITS}/?"),
    Scope.SERVER: re.compile(rf"{_DIGITS}|https://[\w.]+/channels/{_DIGITS}(?:/\d+)*/?"),
}
_MENU_ITEMS = {Scope.MEMBER: "Copy User ID", Scope.SERVER: "Copy Server ID"}


class Subject(NamedTuple):
    scope: Scope
    id: int

    def __str__(self) -> str:
        return f"{self.scope} {self.id}"


def read_subject(words: Sequence[str], *, is_server: bool) -> Subject:
    """Spaces, quotes and the invisible marks that Discord puts around a mention are ignored."""
    scope = Scope.SERVER if is_server else Scope.MEMBER
    text = "".join(one for one in "".join(words) if unicodedata.category(one)[0] not in "CZ").strip("`'\"“”.,")
    found = _PATTERNS[scope].fullmatch(text)
    if not found or (id_ := int(found[found.lastindex or 0])) > MAX_ID:
        raise Fatal(
            f"“{text[:60]}” is not a {scope}'s id, which has 17 to 19 digits. With Developer Mode on in Discord,"
            f" right-click the {scope} and choose {_MENU_ITEMS[scope]}."
        )
    return Subject(scope, id_)


async def require_no_other_meaning(db: Reader, subject: Subject) -> None:
    """Ids of every kind look alike, and replacing a channel's or a fighter's would break the records that hold it."""
    if subject.scope is Scope.MEMBER and (what := await holdings.other_meaning(db, subject.id)):
        advice = " Add --server for all of its data." if what == "server" else ""
        raise Fatal(f"{subject.id} is the id of a {what}, not of a member.{advice}")
