"""Writing a play as players do: `24/18* 13/11(2)`."""

from bot.games.backgammon.rules.plays import Play
from bot.games.backgammon.rules.position import BAR, OFF, Position


def place_name(place: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(place, str(place))


def written(position: Position, play: Play) -> str:
    hits = {step.target for step in play if position.opposing(step.target)}
    routes = journeys(position, play)
    words = []
    for route in dict.fromkeys(routes):
        stops = [place_name(route[0]), *(place_name(stop) + "*" * (stop in hits) for stop in route[1:])]
        hits -= set(route[1:])
        words.append("/".join(stops) + (f"({routes.count(route)})" if routes.count(route) > 1 else ""))
    return " ".join(words)


def journeys(position: Position, play: Play) -> list[tuple[int, ...]]:
    """For each checker, rearmost first: where it starts, where it hits on its way, and where it ends."""
    routes: list[list[int]] = []
    for step in sorted(play, reverse=True):
        route = next((route for route in routes if route[-1] == step.source), None)
        if route is None:
            routes.append([step.source, step.target])
        elif position.opposing(step.source):
            route.append(step.target)
        else:
            route[-1] = step.target
    return sorted(map(tuple, routes), reverse=True)
