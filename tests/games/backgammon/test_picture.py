import io

from PIL import Image, ImageColor

from bot.games.backgammon.canvas import BODIES
from bot.games.backgammon.picture import CHECKER, EDGE, POINT, SURFACE_BOTTOM, SURFACE_TOP, WIDTH, board_picture
from bot.games.backgammon.rules.position import Step
from bot.games.backgammon.rules.state import Phase
from tests.games.backgammon.tables import position, table

WHITE, RED = map(ImageColor.getrgb, BODIES)


def corners(now):
    """The colours at the feet of points 1 and 24, clear of any mark on a checker."""
    image = Image.open(io.BytesIO(board_picture(now)))
    x = WIDTH - EDGE - POINT // 2 - 16
    return image.getpixel((x, SURFACE_BOTTOM - CHECKER // 2)), image.getpixel((x, SURFACE_TOP + CHECKER // 2))


def test_the_board_is_seen_from_the_side_that_decides():
    assert corners(table()) == (RED, WHITE)
    assert corners(table(turn=1)) == (WHITE, RED)
    assert corners(table(phase=Phase.DOUBLED)) == (WHITE, RED)


def test_a_draft_is_shown_played():
    now = table(phase=Phase.MOVING, position=position({7: 1, 6: 9}, {1: 1, 25: 7}), roll=(6, 6), draft=(Step(7, 6),))
    assert corners(now)[0] == WHITE
