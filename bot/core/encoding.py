"""A file's bytes as text, whichever editor saved it."""

import math
import re
import unicodedata
from typing import NamedTuple

from charset_normalizer import from_bytes

from bot.core.errors import Refusal

_UNICODE = {"utf_8": "UTF-8", "utf_16": "UTF-16", "utf_32": "UTF-32"}
_FALLBACKS = {
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "cp949": "Windows-949",
    "gb18030": "GB 18030",
    "cp950": "Big5",
    "utf_16_le": "UTF-16LE",
    "utf_16_be": "UTF-16BE",
}
# A short file fits several code pages, so the member's Discord locale says which to try first.
_PAGE_BY_LOCALE = {
    **dict.fromkeys(["cs", "hr", "hu", "pl", "ro"], "cp1250"),
    **dict.fromkeys(["bg", "ru", "uk"], "cp1251"),
    "el": "cp1253",
    "tr": "cp1254",
    "lt": "cp1257",
    "vi": "cp1258",
    "th": "cp874",
    "ja": "cp932",
    "ko": "cp949",
    "zh-CN": "gb18030",
    "zh-TW": "cp950",
}
_MAX_CHAOS = 0.25  # The library's measure of how garbled a reading looks. Three rows of Russian reach 0.19.
_NOT_LATIN = re.compile(rb"[\x80-\xff]{4}")  # A word in another script.
_LATIN_ACCENT = re.compile("[À-ÿ]")
_CTRL_Z = "\x1a"  # Old Windows tools end a file with it.
# A chunk ends after the combining marks and Korean vowels that belong to its last letter.
_CHUNK = re.compile(r".{1,200}[\W\u1160-\u11ff]{0,200}", re.DOTALL)
_JSON_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]|(?P<half>ud[89a-f])|.)", re.IGNORECASE)


class NotText(Refusal):
    def __init__(self, cause: str = "That file is not text that I can read.") -> None:
        super().__init__(
            f"{cause} Save it as plain text, in UTF-8. In a spreadsheet, use Save As or Download, and pick CSV."
        )


class Decoded(NamedTuple):
    text: str
    """With every line break as a line feed."""
    encoding: str
    """As people know it, such as "UTF-8" or "Windows-1252"."""

    @property
    def is_guess(self) -> bool:
        return self.encoding not in _UNICODE.values()


def decode(data: bytes, locale: str = "en-US") -> Decoded:
    """Decode as Unicode, else in the code page of a Discord locale, else in the first fallback that fits."""
    _refuse_damaged_utf8(data)
    page = _PAGE_BY_LOCALE.get(locale, "cp1252")
    names = _UNICODE | {page: page.replace("cp", "Windows-")} | _FALLBACKS
    # Short files defeat the library's own choice: its threshold rejects "⚔️🎲" in UTF-8, and `best()` takes "Café" in
    # Windows-1252 for UTF-16. So it only says which encodings fit, and their order in `names` decides.
    matches = from_bytes(data, cp_isolation=list(names), threshold=math.inf, preemptive_behaviour=False)
    chaos = {encoding: match.chaos for match in matches for encoding in match.could_be_from_charset}
    # Accents count as chaos, so the member's own page is not judged by it. Windows-1252 may be only the default.
    trusted = {*_UNICODE} if page == "cp1252" and _NOT_LATIN.search(data) else {*_UNICODE, page}
    for encoding, name in names.items():
        if encoding in chaos and (encoding in trusted or chaos[encoding] < _MAX_CHAOS):
            text = data.decode(encoding)  # Not the match's own: the library can group UTF-16 with a code page.
            if "\0" not in text:
                return Decoded(re.sub(r"\r\n?", "\n", text).lstrip("\ufeff").rstrip(_CTRL_Z), name)
    raise NotText


def _refuse_damaged_utf8(data: bytes) -> None:
    """A code page would garble all the accents of a UTF-8 file to which another editor has added a few."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        readable = data.decode(errors="ignore")
        if len(data) - len(readable.encode()) <= len(_LATIN_ACCENT.findall(readable)):
            line = data.count(b"\n", 0, error.start) + 1
            raise NotText(f"Line {line}: a character here is not in UTF-8, as the rest of the file is.") from None


def to_nfc(text: str) -> str:
    """Normalize in chunks: `unicodedata` takes quadratic time over a long run of combining marks."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize("NFC", chunk) for chunk in _CHUNK.findall(text)])


def lone_surrogate_line(json_text: str) -> int | None:
    """The first line that escapes half of a surrogate pair, which can be neither stored nor sent."""
    half = next((found for found in _JSON_ESCAPE.finditer(json_text) if found["half"]), None)
    return json_text.count("\n", 0, half.start()) + 1 if half else None
