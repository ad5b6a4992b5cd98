"""A ruleset as a file that someone has edited: reading it, and saying what is wrong with it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from bot.core import encoding
from bot.core.errors import Refusal
from bot.core.toml.mistakes import Mistake, with_line_numbers

MAX_SOURCE_LENGTH = 100_000
MAX_FILE_SIZE = 4 * MAX_SOURCE_LENGTH
"""In bytes, of which a character may take four."""
MAX_REASONS = 8


class RulesetRefused(Refusal):
    def __init__(self, verdict: str, reasons: Sequence[str], advice: str = "") -> None:
        self.verdict, self.advice = verdict, advice
        self.reasons = [*reasons[:MAX_REASONS], *(["There is more."] if reasons[MAX_REASONS:] else [])]
        super().__init__("\n".join(filter(None, [verdict, *self.reasons, advice])))


class TooLarge(Refusal):
    def __init__(self) -> None:
        super().__init__(f"That file is too large. A ruleset has at most {MAX_SOURCE_LENGTH:,} characters.")


def source_from(text: str) -> str:
    """The text of a ruleset file, ready for `parse`."""
    source = encoding.to_nfc(text)
    if len(source) > MAX_SOURCE_LENGTH:
        raise TooLarge
    if not source.strip():
        raise Refusal("That file is empty. Start from the one that /settings ruleset export gives you.")
    return source


def mistaken(mistakes: Iterable[Mistake], source: str) -> RulesetRefused:
    found = list(islice(mistakes, MAX_REASONS + 1))
    return RulesetRefused(
        f"The ruleset has {'mistakes' if found[1:] else 'a mistake'}.", with_line_numbers(found, source)
    )
