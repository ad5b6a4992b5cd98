"""A file's bytes as text, whichever editor saved it."""

import codecs
import re
import unicodedata

_CTRL_Z = "\x1a"  # Old Windows tools end a file with it.
# A stretch ends after the marks and Korean vowels that belong to its last letter.
_STRETCH = re.compile(r".{1,200}[\W\u1160-\u11ff]{0,200}", re.DOTALL)
_JSON_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]|(?P<half>ud[89a-f])|.)", re.IGNORECASE)


def decode(data: bytes, *, guess: bool) -> str:
    """With plain line ends. Raises `UnicodeError`.

    Without `guess`, a file must be UTF-8 or start with a mark that says what it is.
    """
    text = data.decode(_marked(data) or (_likeliest(data) if guess else "utf-8"))
    if "\0" in text:
        raise UnicodeError("not text")
    return re.sub(r"\r\n?", "\n", text).lstrip("\ufeff").rstrip(_CTRL_Z)


def composed(text: str) -> str:
    """In NFC. Done at one go, that takes minutes over a file that is one long pile of accents."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize("NFC", stretch) for stretch in _STRETCH.findall(text)])


def line_of_half_character(json_text: str) -> int | None:
    """JSON can spell half of a surrogate pair, which can be neither stored nor sent."""
    half = next((found for found in _JSON_ESCAPE.finditer(json_text) if found["half"]), None)
    return json_text.count("\n", 0, half.start()) + 1 if half else None


def _marked(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8" if data.startswith(codecs.BOM_UTF8) else None


def _likeliest(data: bytes) -> str:
    # TOML starts with an ASCII character, half of which is a zero byte in UTF-16.
    if 0 in data[:2]:
        return "utf-16-le" if data[0] else "utf-16-be"
    # A file that is partly UTF-8 must fail as UTF-8: Windows-1252 would take it, and garble it.
    return "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8"
