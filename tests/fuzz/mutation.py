"""Changes to whole words, values and lines. Changes to bytes alone seldom leave JSON or TOML that parses."""

import re

ODD_WORDS = [
    *["0", "1", "-1", "00", "20", "100", "1000000", "9" * 19, "0.5", "1e999", "nan", "NaN", "true", "null"],
    *['""', '" "', "[]", "[[]]", "{}", '"\\ud800"', '"\\u0000"', '"a\\nb"', "\x1b[0m", "```", "\u0301\u0316"],
    # Letters that change their length with their case or match ASCII ones, digits of other scripts, and unseen signs.
    *"İıſKßŉ²٣３½\u0301\u200b\u200d\u2028\x85\xa0\ufeff",
]
_LINE = re.compile(rb".*\n|.+")
_FIELD = re.compile(rb"[^,{\n]*[,{\n]|[^,{\n]+")
_TOKEN = re.compile(rb'"[^"\n]{0,40}"|[0-9]+|[A-Za-z_\x80-\xff]+|.', re.DOTALL)


def words_in(samples):
    return {word for sample in samples for word in re.findall(r'"\w+"|\w+', sample.decode(errors="ignore"))}


def mutated(data, words, rng):
    parts = rng.choice([_LINE, _FIELD, _TOKEN, _TOKEN, _TOKEN]).findall(data)
    if not parts:
        return rng.choice(words)
    at = rng.randrange(len(parts))
    match rng.randrange(14):
        case 0:
            del parts[at]
        case 1:
            parts.insert(at, rng.choice(parts))
        case 2:
            parts.insert(at, rng.choice(words) + rng.choice([b"", b" "]))
        case 3:
            parts[at] = rng.choice(words)
        case 4:
            parts.insert(at, rng.choice(ODD_WORDS).encode())
        case 5:
            # Long runs bring out deep recursion, and patterns that backtrack.
            parts[at] += b"".join(parts[at : at + rng.randint(1, 4)]) * int(5000 ** rng.random() ** 3)
        case 6:
            parts[_word_at(parts, rng)] = rng.choice(ODD_WORDS).encode()
        case 7:
            at = _word_at(parts, rng)
            parts[at] = parts[at].replace(*map(str.encode, rng.choice(["iİ", "iı", "sſ", "kK", "1١", "eé"])), 1)
        case 8 | 9 if numbers := [at for at, part in enumerate(parts) if part.isdigit()]:
            parts[rng.choice(numbers)] = b"%d" % rng.choice([0, 1, 2, 3, 5, 20, 100, rng.randrange(30)])
        case _:
            at = _word_at(parts, rng)
            alike = [word for word in rng.choice([parts, words]) if _kind(word) == _kind(parts[at])]
            parts[at] = rng.choice(alike or words)
    return b"".join(parts)


def _word_at(parts, rng):
    return rng.choice([at for at, part in enumerate(parts) if part[1:] or part.isalnum()] or [0])


def _kind(word):
    return word.isdigit(), word.startswith(b'"')
