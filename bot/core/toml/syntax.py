"""Parsing TOML, with advice for whoever got it wrong."""

import re
import tomllib

from bot.core.toml.positions import key_lines, tokens

MAX_DEPTH = 8
MAX_WORD_LENGTH = 200


class BadSyntax(Exception):
    """Its message quotes neither the line nor the parser's error, since either may hold a secret."""

    def __init__(self, line: int, advice: str) -> None:
        super().__init__(advice)
        self.line = line


def load(text: str, *, backslash_advice: str) -> dict[str, object]:
    _check_size_limits(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) if place else text.rstrip("\n").count("\n") + 1
        raise BadSyntax(number, _advice(text.split("\n")[number - 1], str(error), backslash_advice)) from None


def _check_size_limits(text: str) -> None:
    """`tomllib` takes quadratic time over a.b.c…, overflows the stack on [[[…, and raises on a huge number."""
    for path, line in key_lines(text):
        if len(path) > MAX_DEPTH:
            raise BadSyntax(line, f"it is nested more than {MAX_DEPTH} deep")
    for line, token in tokens(text):
        if len(token) > MAX_WORD_LENGTH and token[0] not in "\"'":
            raise BadSyntax(line, "it holds a word or number that is far too long")


def _advice(line: str, complaint: str, backslash_advice: str) -> str:
    unquoted = "".join(token for _, token in tokens(line) if token[0] not in "\"'")
    if re.search("overwrite|twice|Duplicate|Cannot mutate", complaint):
        return "it sets a key for the second time"
    if line.startswith("```"):
        return "remove the ``` lines that were copied with it"
    if re.search("[“”„‘’]", unquoted):
        return "use straight quotes, not curly ones"
    if "\\" in line:
        return backslash_advice
    if not line.replace("\t", " ").isprintable():
        return "it holds an invisible character, so type it afresh"
    if re.search("[−–—]", unquoted):
        return "use a plain hyphen for a minus sign"
    if re.search(r"=(True|False|TRUE|FALSE|[Yy]es|[Nn]o)\b", unquoted):
        return "write true or false, in small letters"
    if "Unclosed array" in complaint:
        return "a list lacks a comma or its closing ], here or just above"
    if "{" in unquoted:
        return "between { and }, put text in quotes and a comma between keys, all on one line"
    if unquoted.startswith("["):
        return "write a heading as [name] or [name.key], with no spaces, on a line of its own"
    return 'write key = "text" or key = 123, all on one line'
