"""What pydantic finds wrong with a document, in words for the person who wrote it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.core.names import closest
from bot.core.toml.positions import KeyPath, format_path, key_lines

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
