"""A ruleset as a file that someone has edited: reading it, and saying what is wrong with it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from pydantic import ValidationError

from bot.arena.rules.ruleset import Ruleset
from bot.arena.rulesets.validation import mistakes_in
from bot.core import encoding
from bot.core.errors import Refusal
from bot.core.toml import syntax
from bot.core.toml.mistakes import Mistake, from_validation_error, with_line_numbers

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


def parse(source: str) -> Ruleset:
    """Raises `RulesetRefused`, which names the first few mistakes."""
    try:
        document = syntax.load(source, backslash_advice="write a backslash in text as two")
        rules = Ruleset.model_validate(document)
    except syntax.BadSyntax as fault:
        raise RulesetRefused("The ruleset is not valid TOML.", [f"Line {fault.line}: {fault}."]) from None
    except ValidationError as error:
        raise mistaken(from_validation_error(error, Ruleset), source) from None
    if next(mistakes_in(rules), None):
        raise mistaken(mistakes_in(rules), source)
    return rules


def mistaken(mistakes: Iterable[Mistake], source: str) -> RulesetRefused:
    found = list(islice(mistakes, MAX_REASONS + 1))
    return RulesetRefused(
        f"The ruleset has {'mistakes' if found[1:] else 'a mistake'}.", with_line_numbers(found, source)
    )
