import unicodedata

import pytest

from bot.encoding import composed, line_of_half_character


@pytest.mark.parametrize("word", ["Zoë ", "Việt", "한글", "がぎぐ"])
def test_every_letter_of_a_long_text_is_composed(word):
    for margin in range(6):
        text = "x" * margin + word * 300
        assert composed(unicodedata.normalize("NFD", text)) == text


def test_a_pile_of_accents_is_sorted_in_stretches_since_sorting_it_whole_is_quadratic():
    assert composed("\u0301\u0316" * 1000) == ("\u0316" * 200 + "\u0301" * 200) * 5


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (r'"\ud800"', 1),
        ('[\n"\\uDC09\\uD83D"]', 2),
        (r'"\ud83d\ud83d\udc09"', 1),
        (r'"\ud83d\udc09 \u00e9"', None),
        (r'"\\ud800"', None),
    ],
)
def test_half_a_character_is_told_from_a_whole_one(text, line):
    assert line_of_half_character(text) == line
