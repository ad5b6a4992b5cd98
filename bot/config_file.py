"""Reading a TOML file, as any editor may have saved it."""

import codecs
import re
import tomllib
from pathlib import Path

from bot.fatal import Fatal

BACKSLASH_ADVICE = r"write a Windows path in single quotes, as in 'C:\bots\critfizzle.db'"


def read(path: Path) -> dict[str, object]:
    try:
        data = path.read_bytes()
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except OSError as error:
        raise Fatal(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise Fatal(f"Cannot read {path}: save it as UTF-8.") from None
    if "\0" in text:
        raise Fatal(f"Cannot read {path}: save it as UTF-8.")
    lines = re.split(r"\r\n?|\n", text)
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        # Neither the line nor the parser's words are repeated, since either may hold the token.
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) if place else len(lines)
        raise Fatal(f"Line {number} of {path} is not valid TOML: {_advice(lines[number - 1], error)}.") from None


def _advice(line: str, error: tomllib.TOMLDecodeError) -> str:
    if "overwrite" in str(error):
        return "it sets a key for the second time"
    if line.startswith("```"):
        return "remove the ``` lines that were copied with it"
    if "\\" in line:
        return BACKSLASH_ADVICE
    if re.search("[“”‘’]", line):
        return "use straight quotes, not curly ones"
    if not line.replace("\t", " ").isprintable():
        return "it holds an invisible character, so type it afresh"
    return 'write key = "text" or key = 123, all on one line'
