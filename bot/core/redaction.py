"""Taking one member out of stored JSON, and out of the sentences that the bot wrote about them.

An id is found by its value, wherever it stands: Discord's are too large to be any score, time or amount.
"""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from bot.core.errors import DAMAGE

FORMER_MEMBER = "Former member"
REMOVED = "(removed)"
STAND_INS = range(1 << 40, 1 << 48)
"""The ids that replace those of members who delete their data. Discord's own ids are all larger."""
_PLACEHOLDER = re.compile(rf"(?:{FORMER_MEMBER}|{re.escape(REMOVED)})(?: \d+)?")
_IDENTITIES = ("player", "member", "id")

Json = Any


def is_stand_in(member: int) -> bool:
    return member in STAND_INS


@dataclass(frozen=True)
class NameReplacer:
    """Replaces names in sentences, where they stand as whole words."""

    names: Collection[str]
    kept: Collection[str] = ()
    """Other people's names, which stay even if they contain one of `names`."""
    placeholder: str = FORMER_MEMBER

    def apply(self, text: str) -> str:
        if not any(name in text for name in self.names):
            return text
        longest_first = sorted((name for name in (*self.names, *self.kept) if name in text), key=len, reverse=True)
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, [FORMER_MEMBER, *longest_first]))})(?!\w)"
        kept = {FORMER_MEMBER, *self.kept}
        return re.sub(pattern, lambda name: name[0] if name[0] in kept else self.placeholder, text)


@dataclass
class Redaction:
    """Removes a member from one match or document.

    Different texts get different placeholders, since a replay fails at an action that no longer changes anything.
    """

    member: int
    stand_in: int
    _names: dict[str, str] = field(default_factory=dict)
    _texts: dict[str, str] = field(default_factory=dict)

    @property
    def removed_texts(self) -> list[str]:
        return list(self._texts)

    def remove(self, text: str) -> str:
        """Returns the placeholder for something that the member typed."""
        return _numbered_placeholder(self._texts, text, REMOVED)

    def own_parts(self, document: Json) -> list[dict[str, Json]]:
        """The objects that stand for the member, or for something that they did."""
        return [part for part in objects_in(document) if self._is_own(part)]

    def replace_member(self, document: Json) -> Json:
        """A copy with the stand-in for the member's id, and a placeholder for each `name` beside it."""
        if isinstance(document, list):
            return [self.replace_member(item) for item in document]
        if not isinstance(document, dict):
            return self.stand_in if document == self.member else document
        redacted = {key: self.replace_member(value) for key, value in document.items()}
        if "name" in document and self._is_own(document):
            redacted["name"] = _numbered_placeholder(self._names, document["name"], FORMER_MEMBER)
        return redacted

    def _is_own(self, part: dict[str, Json]) -> bool:
        return any(part.get(key) == self.member for key in _IDENTITIES)


def _numbered_placeholder(given: dict[str, str], text: str, placeholder: str) -> str:
    if not text:
        return text
    return given.setdefault(text, f"{placeholder} {len(given) + 1}" if given else placeholder)


def is_only_inside_longer_ids(member: int, *texts: str) -> bool:
    """Whether a text search found the id by accident, as it does when the operator has missed a digit."""
    found = {number for text in texts for number in re.findall(rf"\d*{member}\d*", text)}
    return bool(found) and str(member) not in found


def is_readable(adapter: TypeAdapter[Any], text: str) -> bool:
    try:
        adapter.validate_json(text)
    except DAMAGE:
        return False
    return True


def compact_json(document: Json) -> str:
    """JSON as pydantic writes it, so that an unchanged document compares equal to the stored one."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


def has_identity(one: dict[str, Json]) -> bool:
    return not one.keys().isdisjoint(_IDENTITIES)


def objects_in(document: Json) -> Iterator[dict[str, Json]]:
    if isinstance(document, dict):
        yield document
    for part in document.values() if isinstance(document, dict) else document:
        if isinstance(part, dict | list):
            yield from objects_in(part)


def could_become(original: Json, redacted: Json) -> bool:
    """Whether the two are equal, but for where a deletion has left a placeholder."""
    match original, redacted:
        case dict(), dict():
            return original.keys() == redacted.keys() and all(could_become(original[k], redacted[k]) for k in original)
        case list(), list():
            return len(original) == len(redacted) and all(map(could_become, original, redacted))
        case str(), str() if _PLACEHOLDER.fullmatch(redacted):
            return True
    return type(original) is type(redacted) and bool(original == redacted)
