"""What a game of Pig does to its players' Elo ratings."""

from collections.abc import Mapping

from bot.matches.ratings import rating_change


def rating_changes(winner: int, ratings: Mapping[int, int], meetings: Mapping[int, int]) -> dict[int, int]:
    """By player. `meetings` counts the earlier games that each loser won or lost against the winner.

    The winner beats each of the others, and those wins share the weight of one game, so a crowd of obliging friends
    is worth no more than one. The losers are not ranked among themselves, since Pig is played to come first.
    """
    losers = [player for player in ratings if player != winner]
    paid = {
        loser: round(rating_change(ratings[winner], ratings[loser], 1, meetings[loser]) / len(losers))
        for loser in losers
    }
    return {winner: sum(paid.values())} | {loser: -points for loser, points in paid.items()}
