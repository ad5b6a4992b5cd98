"""The line number of each key in a TOML text, which `tomllib` does not report."""

import re
from collections import Counter
from collections.abc import Iterator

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
