"""The one exception of the dice engine."""

import unicodedata

_EXCERPT_LENGTH = 26


class DiceError(Exception):
    """A roll that cannot be made. The message is plain text, and `pointer` shows the place."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.at = at
        # Set by `roll` and `odds`, so that the parser and the roller need not carry the text around.
        self.text = ""

    def pointer(self) -> str:
        """An excerpt of the input over a caret at the fault, or "" if the fault has no place."""
        if self.at is None or not self.text.strip():
            return ""
        start = max(0, min(self.at - _EXCERPT_LENGTH // 2, len(self.text) - _EXCERPT_LENGTH))
        end = start + _EXCERPT_LENGTH
        before = ("…" if start else "") + _one_line(self.text[start : self.at])
        after = _one_line(self.text[self.at : end]) + ("…" if end < len(self.text) else "")
        return f"{before}{after}\n{' ' * sum(map(_columns, before))}^"


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _columns(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
