"""What pydantic finds wrong with a document, in words for the person who wrote it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.core.names import closest
from bot.core.toml.positions import KeyPath, format_path, key_lines

MAX_QUOTE_LENGTH = 40

_DEMANDS = {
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


class Mistake(NamedTuple):
    path: KeyPath
    words: str


def from_validation_error(error: ValidationError, model: type[BaseModel]) -> Iterator[Mistake]:
    """One at a time, since looking for what was meant is slow, and a file may hold thousands."""
    faults = error.errors(include_url=False)
    misspelt: set[KeyPath] = set()
    # Unknown keys go first, so that a mistyped key is not reported as missing too.
    for fault in sorted(faults, key=lambda fault: fault["type"] != "extra_forbidden"):
        path = fault["loc"]
        if fault["type"] == "extra_forbidden":
            known = _keys_at(model, path[:-1])
            if meant := closest(str(path[-1]), known):
                misspelt.add((*path[:-1], meant))
            advice = f"Did you mean {meant}?" if meant else f"The keys here are {', '.join(known)}"
            yield Mistake(path, f"there is no such key. {advice}")
        elif not (fault["type"] == "missing" and path in misspelt) and not _is_echo(fault):
            yield Mistake(path[:-1] if path[-1:] == ("[key]",) else path, _demand(fault))


def with_line_numbers(mistakes: Iterable[Mistake], text: str) -> list[str]:
    """A sentence for each, in the order of the text. What is missing gets the line of the table that lacks it."""
    lines: dict[KeyPath, int] = {}
    for path, line in key_lines(text):
        lines.setdefault(path, line)

    def line_of(path: KeyPath) -> int:
        return (lines.get(path) or line_of(path[:-1])) if path else 0

    sentences = []
    for path, words in sorted(mistakes, key=lambda mistake: line_of(mistake.path)):
        key = format_path(tuple(_short(step) if isinstance(step, str) else step for step in path))
        place = f"Line {line_of(path)}, {key}" if line_of(path) else key
        sentences.append(f"{place}: {words}{'' if words.endswith('?') else '.'}")
    return sentences


def _demand(fault: ErrorDetails) -> str:
    value, context = fault["input"], fault.get("ctx", {})
    if "expected" in context:
        context["expected"] = context["expected"].replace("'", '"')
    length = len(value) if isinstance(value, str | tuple | list | dict) else None
    demand = _DEMANDS.get(fault["type"], "cannot be {value}")
    return demand.format_map(context | {"value": _quoted(value), "length": length})


def _is_echo(fault: ErrorDetails) -> bool:
    """pydantic leaves out a list's faulty entries, and may then call the list too short."""
    return fault["type"] == "too_short" and bool(fault["input"])


def _quoted(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        return json.dumps(_short(value), ensure_ascii=False)
    return _short(str(value).lower())


def _short(text: str) -> str:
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
