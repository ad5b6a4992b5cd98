"""Taking one member out of stored JSON, and out of the sentences that the bot wrote about them.

An id is found by its value, wherever it stands: Discord's are too large to be any score, time or amount.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

FORMER_MEMBER, FORMER_GUILD = "Former member", "Former guild"
UNNAMED_TOURNAMENT = "Unnamed tournament"
CANCELLED_BY_A_HOST = "A host cancelled "
REMOVED = "(removed)"
STAND_INS = range(1 << 40, 1 << 48)
"""The ids that replace those of members who delete their data. Discord's own ids are all larger."""
_PLACEHOLDER = re.compile(rf"(?:{FORMER_MEMBER}|{re.escape(REMOVED)})(?: \d+)?")
_IDENTITIES = ("player", "member", "id")

Json = Any


def is_stand_in(member: int) -> bool:
    return member in STAND_INS


class Record(NamedTuple):
    """All the JSON of one match."""

    state: Json
    opening: Json
    actions: list[Json]
    events: list[Json]
    """A list for each action."""


@dataclass(frozen=True)
class Prose:
    """Rewrites sentences."""

    names: Collection[str] = ()
    others: Collection[str] = ()
    """Other people's names, which stay even if they have one of `names` in them."""
    reasons: Collection[str] = ()
    """What hosts typed, as it follows a colon at the end."""
    placeholder: str = FORMER_MEMBER
    tournaments: Collection[str] = ()
    """Their names, as they follow "A host cancelled"."""

    def __call__(self, text: str) -> str:
        for name in self.tournaments:
            text = text.replace(f"{CANCELLED_BY_A_HOST}{name}: ", f"{CANCELLED_BY_A_HOST}{UNNAMED_TOURNAMENT}: ", 1)
        for reason in self.reasons:
            if text.endswith(f": {reason}"):
                text = text.removesuffix(reason) + REMOVED
        if not any(name in text for name in self.names):
            return text
        found = sorted((name for name in (*self.names, *self.others) if name in text), key=len, reverse=True)
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, [FORMER_MEMBER, *found]))})(?!\w)"
        kept = {FORMER_MEMBER, *self.others}
        return re.sub(pattern, lambda name: name[0] if name[0] in kept else self.placeholder, text)


@dataclass
class Redaction:
    """For one match or document.

    Texts that differ get placeholders that differ, since a replay fails at an action that no longer changes anything.
    """

    member: int
    stand_in: int
    prose: Prose = field(default_factory=Prose)
    guild_ids: Collection[int] = ()
    """The guilds that end with the member."""
    _names: dict[str, str] = field(default_factory=dict)
    _words: dict[str, str] = field(default_factory=dict)

    @property
    def words_removed(self) -> list[str]:
        return list(self._words)

    def words(self, text: str) -> str:
        """The placeholder for something that the member typed."""
        return _numbered(self._words, text, REMOVED)

    def theirs(self, document: Json) -> list[dict[str, Json]]:
        """The objects that stand for the member, or for something that they did."""
        return [one for one in objects_in(document) if any(one.get(key) == self.member for key in _IDENTITIES)]

    def applied_to(self, document: Json) -> Json:
        """With the stand-in for their id, and a placeholder for each `name` beside it."""
        if isinstance(document, list):
            return [self.applied_to(item) for item in document]
        if not isinstance(document, dict):
            return self.stand_in if document == self.member else document
        redacted = {key: self.applied_to(value) for key, value in document.items()}
        if "name" in document and any(document.get(key) == self.member for key in _IDENTITIES):
            redacted["name"] = _numbered(self._names, document["name"], FORMER_MEMBER)
        return redacted


def _numbered(given: dict[str, str], text: str, placeholder: str) -> str:
    return text and given.setdefault(text, f"{placeholder} {len(given) + 1}" if given else placeholder)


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
