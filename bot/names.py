"""Names that members type: tidied when given, and matched whatever their case, accents or spacing."""

import difflib
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from bot.encoding import composed
from bot.refusal import Refusal

T = TypeVar("T")

SHORTEST, LONGEST = 2, 32
_LONGEST_TYPED = 200  # Folding is slow, and nothing longer can match.
_JOINERS = "\u200c\u200d"  # Invisible, but emoji and several scripts need them.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and symbols that are drawn as nothing.
_UNSEEN_MARKS = " \u17b4\u17b5\u180b\u180c\u180d\u180f"


def tidy(text: str) -> str:
    """One line with single spaces, and no control or direction characters."""
    spaced = (" " if char.isspace() or char in _BLANKS else char for char in composed(text))
    shown = (char for char in spaced if unicodedata.category(char) not in ("Cc", "Cf", "Cs") or char in _JOINERS)
    return " ".join("".join(shown).split()).strip(_JOINERS)


def key(name: str) -> str:
    """Equal for names that a member would take to be the same."""
    letters = unicodedata.normalize("NFKD", tidy(name)[:_LONGEST_TYPED]).casefold().replace("’", "'")
    return "".join(char for char in letters if not _is_ornament(char))


def _is_ornament(char: str) -> bool:
    # Only the accents of European scripts: in others, such as kana, a mark makes a different letter.
    return "\u0300" <= char <= "\u036f" or "\ufe00" <= char <= "\ufe0f" or char in _JOINERS or char in _UNSEEN_MARKS


def checked(name: str) -> str:
    """The name as it will be stored."""
    name = tidy(name)
    visible = len(name) if any(unicodedata.category(char)[0] in "LNPS" for char in name) else 0
    if not SHORTEST <= visible <= LONGEST:
        raise Refusal(f"A name needs {SHORTEST} to {LONGEST} visible characters, and that one has {visible}.")
    return name


def find(typed: str, things: Sequence[T], name_of: Callable[[T], str], *, missing: str) -> T:
    """The thing with that name. `missing` starts the refusal, as in "You have no fighter"."""
    typed = typed.strip()[:_LONGEST_TYPED]
    by_key = {key(name_of(thing)): thing for thing in things}
    if key(typed) in by_key:
        return by_key[key(typed)]
    quoted = tidy(typed)[:LONGEST]
    close = difflib.get_close_matches(key(quoted), by_key, n=1)
    if close:
        raise Refusal(f"{missing} called “{quoted}”. Did you mean {name_of(by_key[close[0]])}?")
    advice = f" Choose from: {', '.join(map(name_of, things))}." if 0 < len(things) <= 10 else ""
    raise Refusal(f"{missing} called “{quoted}”.{advice}")


def matching(typed: str, names: Iterable[str]) -> list[str]:
    """The names to suggest for what has been typed so far, those that start with it first."""
    part = key(typed[:_LONGEST_TYPED])
    return sorted((name for name in names if part in key(name)), key=lambda name: not key(name).startswith(part))
