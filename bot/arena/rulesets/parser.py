"""Reading a ruleset from TOML, with a list of its mistakes if it is invalid."""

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
        self.reasons = list(reasons[:MAX_REASONS])
        if len(reasons) > MAX_REASONS:
            self.reasons.append("There is more.")
        super().__init__("\n".join(filter(None, [verdict, *self.reasons, advice])))


class TooLarge(Refusal):
    def __init__(self) -> None:
        super().__init__(f"That file is too large. A ruleset has at most {MAX_SOURCE_LENGTH:,} characters.")


def source_from(text: str) -> str:
    """Normalizes an uploaded file's text for `parse`, and refuses one that is empty or too long."""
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
    except syntax.BadSyntax as error:
        raise RulesetRefused("The ruleset is not valid TOML.", [f"Line {error.line}: {error}."]) from None
    except ValidationError as error:
        raise _refusal(from_validation_error(error, Ruleset), source) from None
    if next(mistakes_in(rules), None):
        raise _refusal(mistakes_in(rules), source)
    return rules


def _refusal(mistakes: Iterable[Mistake], source: str) -> RulesetRefused:
    found = list(islice(mistakes, MAX_REASONS + 1))
    verdict = "The ruleset has a mistake." if len(found) == 1 else "The ruleset has mistakes."
    return RulesetRefused(verdict, with_line_numbers(found, source))
