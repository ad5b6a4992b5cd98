import io

import pytest
from PIL import Image

from bot.arena.tournaments.brackets import Bracket, Format
from bot.arena.tournaments.picture import bracket_picture
from bot.core.drawing.canvas import Canvas

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve"]


@pytest.fixture
def written(monkeypatch):
    """Call it with a bracket for the words of its picture, in the order of drawing."""
    words = []
    monkeypatch.setattr(Canvas, "text", lambda self, x, y, text, *_, **__: words.append(text))

    def draw(bracket, names=NAMES):
        bracket_picture(bracket, names)
        return " ".join(filter(None, words))

    return draw


@pytest.mark.parametrize(
    ("format_", "size", "pixels"),
    [(Format.ELIMINATION, 3, (664, 258)), (Format.ELIMINATION, 64, (1968, 3678)), (Format.ROUND_ROBIN, 8, (896, 480))],
)
def test_the_picture_grows_with_the_field_and_stays_a_small_upload(format_, size, pixels):
    png = bracket_picture(Bracket.create(format_, size), ["W" * 32] * size)
    assert Image.open(io.BytesIO(png)).size == pixels
    assert len(png) < 500_000


def test_a_tree_marks_byes_walkovers_and_those_who_stayed_away(written):
    bracket = Bracket.create(Format.ELIMINATION, 5)
    bracket.walk_over(bracket.ties[1], [])
    rounds = ["1 Ann bye 4 Dan out 5 Eve out 2 Bob bye 3 Cat bye", "1 Ann w/o nobody 2 Bob 3 Cat", "1 Ann"]
    assert written(bracket) == " ".join(rounds)


def test_a_cross_table_is_in_the_order_of_points(written):
    bracket = Bracket.create(Format.ROUND_ROBIN, 3)
    bob_cat, ann_cat, ann_bob = bracket.ties
    bracket.win(bob_cat, 2)
    bracket.walk_over(ann_cat, [2])
    bracket.draw(ann_bob)
    assert written(bracket) == "3 1 2 Pts 3 Cat w/o W 4 1 Ann out D 1 2 Bob L D 1"


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Ярослав", "Ярослав"),
        ("Đặng Thị", "Đặng Thị"),
        ("🔥 Ember 🔥", "Ember"),
        ("Li 李 Bold", "Li Bold"),
        ("47", "47"),
        ("Sir Reginald Featherstonehaugh", "Sir Reginald Fe…"),
        ("武蔵坊弁慶", "Seed 1"),
        ("李 2", "Seed 1"),
        ("अर्जुन (II)", "Seed 1"),
        ("Anna ที่", "Anna"),
    ],
)
def test_a_name_is_cut_to_fit_and_one_that_the_font_lacks_gives_way_to_the_seed(written, name, shown):
    assert written(Bracket.create(Format.ELIMINATION, 3), [name, "Bob", "Cat"]).startswith(f"1 {shown} bye")
