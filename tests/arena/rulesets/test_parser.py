import pytest

from bot.arena.rulesets.parser import MAX_SOURCE_LENGTH, source_from
from bot.core.encoding import decode
from bot.core.errors import Refusal
from tests.arena.rules.edits import edited

TEXT = edited(('"Thief"', '"Zoë’s “Thief”"'))


@pytest.mark.parametrize("ending", ["", "\x1a"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_files_from_any_editor_give_the_same_text(encoding, newline, ending):
    assert source_from(decode((TEXT.replace("\n", newline) + ending).encode(encoding)).text) == TEXT


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"PK\x03\x04\x14\x00\x06\x00", "plain text"),
        (TEXT.encode("utf-16")[:-1], "plain text"),
        (b"#" * (MAX_SOURCE_LENGTH + 1), "too large"),
        (("#" + "\u0301\u0316" * 99_000).encode(), "too large"),
    ],
    ids=["empty", "blank", "zip", "cut short", "large", "a pile of accents"],
)
def test_a_file_that_is_not_a_ruleset_is_refused(data, message):
    with pytest.raises(Refusal, match=message):
        source_from(decode(data).text)


def test_an_accent_that_was_saved_apart_joins_its_letter():
    assert source_from(decode(TEXT.replace("ë", "e\u0308").encode()).text) == TEXT


def test_the_size_limit_is_the_same_in_every_encoding():
    longest = ("# Zoë’s café\n" * MAX_SOURCE_LENGTH)[:MAX_SOURCE_LENGTH]
    for encoding in ("cp1252", "utf-8", "utf-16"):
        assert source_from(decode(longest.encode(encoding)).text) == longest
