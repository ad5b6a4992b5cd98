from random import Random

import pytest

from bot.games.arena.events import Amount
from bot.games.arena.state import Phase
from bot.hosting.presenter import MatchRef, Placement, Snapshot
from cogs.arena.board import DuelFace
from cogs.arena.narration import working
from cogs.core.cards import TEXT_LIMIT
from tests.games.test_properties import any_duel, play_out


@pytest.mark.parametrize(
    ("amount", "text"),
    [
        (Amount((7,)), "7"),
        (Amount((7,), multiply=2), "7×2"),
        (Amount((3, 4), divide=2), "(3+4)÷2"),
        (Amount((7,), 2, 2, 2, 2), "((7+2)×2−2)÷2"),
    ],
)
def test_the_working_reads_as_the_sum_that_was_done(amount, text):
    assert working(amount) == text


def test_every_board_of_any_fight_fits_and_shows_every_d20():
    def draw(_, play):
        view = play.game.view(play.state, None)
        deadline = None if view.phase is Phase.OVER else 1
        card = DuelFace().board(Snapshot(MatchRef(1, 1), "duel", view, 1, deadline, 1, 1, Placement(1), "seal", None))
        assert len(card.text) < TEXT_LIMIT
        for event in view.story:
            faces = [swing.face for swing in event.swings] if hasattr(event, "swings") else [getattr(event, "face", 0)]
            if hasattr(event, "needed") and faces:
                assert f"{event.needed}+: {', '.join(map(str, faces))}" in card.text
        return play

    for seed in Random(1).sample(range(10**6), 40):
        draw(None, play_out(any_duel, seed, draw)[2])
