"""Parsing TOML that people have edited, and explaining its mistakes by line, which `tomllib` and pydantic do not."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.core.names import closest

MAX_DEPTH = 8
MAX_WORD_LENGTH = 200

KeyPath = tuple[str | int, ...]
"""The keys and list indexes that lead to a value."""

_TOKEN = re.compile(
    r"""
      "{3} (?: \\. | [^\\] )*? (?: "{3,5} | \\?\Z )
    | '{3} .*? (?: '{3,5} | \Z )
    | " (?: \\[^\n] | [^"\\\n] )* "?
    | ' [^'\n]* '?
    | \# [^\n]*
    | [\[\]{}=,.\n]
    | [^\[\]{}=,.\n \t"'\#]+
    """,
    re.VERBOSE | re.DOTALL,
)

MAX_QUOTE_LENGTH = 40

_MESSAGES = {
    "int_type": "must be a whole number, not {value}",
    "bool_type": "must be true or false, not {value}",
    "string_type": "must be text in quotes, not {value}",
    "tuple_type": "must be a list in [square brackets], not {value}",
    "dict_type": "must be a table of keys, not {value}",
    "model_type": "must be a table of keys, not {value}",
    "greater_than_equal": "must be at least {ge}, not {value}",
    "less_than_equal": "must be at most {le}, not {value}",
    "literal_error": "must be {expected}, not {value}",
    "string_too_short": "must not be empty",
    "string_too_long": "can have at most {max_length} characters, and has {length}",
    "too_short": "must not be empty",
    "too_long": "can have at most {max_length} entries, and has {length}",
    "value_error": "{error}, not {value}",
    "missing": "this is missing",
}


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


def tokens(text: str) -> Iterator[tuple[int, str]]:
    """Strings, bare words, punctuation and line breaks, each with the number of its line. Accepts invalid TOML."""
    line = 1
    for found in _TOKEN.finditer(text):
        if not found[0].startswith("#"):
            yield line, found[0]
        line += found[0].count("\n")


def key_lines(text: str) -> Iterator[tuple[KeyPath, int]]:
    """The paths in the order of the text, each with its line. A path may come more than once."""
    table: KeyPath = ()
    path: KeyPath = ()
    enclosing: list[tuple[str, KeyPath]] = []
    repeats: Counter[KeyPath] = Counter()
    commas: Counter[KeyPath] = Counter()
    header_brackets, wants_key, before_value = 0, True, True
    for line, token in tokens(text):
        if token == "\n":
            if not enclosing:
                path, header_brackets, wants_key, before_value = table, 0, True, True
        elif token == "[" and before_value and not enclosing:
            path, header_brackets = (), header_brackets + 1
        elif token == "]" and header_brackets:
            table = (*path, repeats[path]) if header_brackets > 1 else path
            repeats[path] += 1
            header_brackets = 0
            yield table, line
        elif token == ".":
            wants_key = before_value
        elif token == "=":
            wants_key = before_value = False
        elif token in ("[", "{"):
            yield path, line
            enclosing.append((token, path))
            path = (*path, 0) if token == "[" else path
            wants_key = before_value = token == "{"
        elif token in ("]", "}") and enclosing:
            path, wants_key, before_value = enclosing.pop()[1], False, False
        elif token == "," and enclosing:
            bracket, parent = enclosing[-1]
            commas[parent] += 1
            path = (*parent, commas[parent]) if bracket == "[" else parent
            wants_key = before_value = bracket == "{"
        else:
            if wants_key:
                path, wants_key = (*path, token.strip("\"'")), False
            yield path, line


def format_path(path: KeyPath) -> str:
    """As in `ranks[2].name`, with indexes counted from 1."""
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


class Mistake(NamedTuple):
    path: KeyPath
    message: str


def from_validation_error(error: ValidationError, model: type[BaseModel]) -> Iterator[Mistake]:
    """A generator, since each "did you mean" is slow, and a file may hold thousands of mistakes."""
    details = error.errors(include_url=False)
    misspelt: set[KeyPath] = set()
    # Unknown keys go first, so that a mistyped key is not reported as missing too.
    for detail in sorted(details, key=lambda detail: detail["type"] != "extra_forbidden"):
        path = detail["loc"]
        if detail["type"] == "extra_forbidden":
            known = _keys_at(model, path[:-1])
            if meant := closest(str(path[-1]), known):
                misspelt.add((*path[:-1], meant))
            advice = f"Did you mean {meant}?" if meant else f"The keys here are {', '.join(known)}"
            yield Mistake(path, f"there is no such key. {advice}")
        elif not (detail["type"] == "missing" and path in misspelt) and not _is_follow_up_error(detail):
            yield Mistake(path[:-1] if path[-1:] == ("[key]",) else path, _message(detail))


def with_line_numbers(mistakes: Iterable[Mistake], text: str) -> list[str]:
    """A sentence for each, in the order of the text. A missing key gets the line of its table."""
    lines: dict[KeyPath, int] = {}
    for path, line in key_lines(text):
        lines.setdefault(path, line)

    def line_of(path: KeyPath) -> int:
        return (lines.get(path) or line_of(path[:-1])) if path else 0

    sentences = []
    for path, message in sorted(mistakes, key=lambda mistake: line_of(mistake.path)):
        key = format_path(tuple(_shorten(step) if isinstance(step, str) else step for step in path))
        place = f"Line {line_of(path)}, {key}" if line_of(path) else key
        sentences.append(f"{place}: {message}{'' if message.endswith('?') else '.'}")
    return sentences


def _message(detail: ErrorDetails) -> str:
    value, context = detail["input"], detail.get("ctx", {})
    if "expected" in context:
        context["expected"] = context["expected"].replace("'", '"')
    length = len(value) if isinstance(value, str | tuple | list | dict) else None
    template = _MESSAGES.get(detail["type"], "cannot be {value}")
    return template.format_map(context | {"value": _quoted(value), "length": length})


def _is_follow_up_error(detail: ErrorDetails) -> bool:
    """pydantic leaves out a list's faulty entries, and may then call the list too short."""
    return detail["type"] == "too_short" and bool(detail["input"])


def _quoted(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        return json.dumps(_shorten(value), ensure_ascii=False)
    return _shorten(str(value).lower())


def _shorten(text: str) -> str:
    return text if len(text) <= MAX_QUOTE_LENGTH else text[: MAX_QUOTE_LENGTH - 1] + "…"


def _keys_at(model: type[BaseModel], path: KeyPath) -> list[str]:
    if not path:
        return list(model.model_fields)
    annotation = model.model_fields[str(path[0])].annotation
    holds_many = get_origin(annotation) in (dict, tuple)
    return _keys_at(next(_models_in(annotation)), path[2 if holds_many else 1 :])


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
