"""`critfizzle simulate`, and its table, JSON and heat map."""

import json
import sys
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.arena.rules.ruleset import Rank, Ruleset, standard_source
from bot.arena.rulesets.parser import MAX_FILE_SIZE, TooLarge, parse, source_from
from bot.arena.simulation.league import League, Series, play_league
from bot.arena.simulation.picture import font_supports, heat_map
from bot.core.encoding import decode
from bot.core.errors import Fatal
from bot.core.names import compact

_SHADES = ((0.65, "white on dark_red"), (0.55, "red"), (0.45, ""), (0.35, "blue"), (0, "white on dark_blue"))
_CONSOLE_WIDTH = 200


def simulate(rules_file: Path | None, rank: str, fights: int, seed: int, picture: Path | None, as_json: bool) -> None:
    source = _read(rules_file) if rules_file else standard_source()
    rules = parse(source)
    if picture and not picture.absolute().parent.is_dir():
        raise Fatal(f"Cannot write {picture}: its folder does not exist.")
    league = play_league(source, rules, _rank(rules, rank), fights, seed)
    if as_json:
        print(to_json(league))
    else:
        print_table(league)
    if picture:
        try:
            picture.write_bytes(as_heat_map(league))
        except OSError as error:
            raise Fatal(f"Cannot write {picture}: {error.strerror}.") from None
        print(f"The heat map is in {picture}.", file=sys.stderr)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise Fatal(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_SIZE:
        raise TooLarge
    return source_from(decode(data).text)


def _rank(rules: Ruleset, typed: str) -> Rank:
    ranks = {str(number): rank for number, rank in enumerate(rules.ranks, 1)}
    ranks |= {compact(rank.name) or rank.name: rank for rank in rules.ranks}
    wanted = compact(typed) or typed
    if wanted not in ranks:
        names = ", ".join(rank.name for rank in rules.ranks)
        raise Fatal(f"There is no rank {typed}. Give a number from 1 to {len(rules.ranks)}, or one of: {names}.")
    return ranks[wanted]


def to_json(league: League) -> str:
    names = [class_.name for class_ in league.rules.classes.values()]
    win_rate = {name: dict(zip(names, row, strict=True)) for name, row in zip(names, league.shares, strict=True)}
    return json.dumps({"win_rate": win_rate, "median_rounds": league.median_rounds}, indent=2)


def as_heat_map(league: League) -> bytes:
    def label(name: str, noun: str, number: int) -> str:
        return name if font_supports(name) else f"{noun} {number}"

    names = [label(class_.name, "Class", number) for number, class_ in enumerate(league.rules.classes.values(), 1)]
    rank = label(league.rank.name, "Rank", league.rules.ranks.index(league.rank) + 1)
    return heat_map(f"{rank}: the row's wins in percent", names, league.shares)


def print_table(league: League) -> None:
    classes = league.rules.classes
    table = Table("", "", box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    for heading in (*range(1, len(classes) + 1), "Field"):
        table.add_column(str(heading), justify="right")
    for number, (key, class_) in enumerate(classes.items(), 1):
        cells = ["·" if other == key else _cell(league.between(key, other)) for other in classes]
        table.add_row(str(number), Text(class_.name), *cells, _cell(league.against_field(key)))
    console = Console(width=_CONSOLE_WIDTH, markup=False, highlight=False)
    fights = league.total.fights // len(league.pairings)
    console.print(f"{league.rank.name}, {fights} fights a pairing. The row's wins in percent, with 95% margins:\n")
    console.print(table)
    console.print(f"\nDraws count half. The median fight lasts {league.median_rounds:g} rounds.")


def _cell(series: Series) -> Text:
    shade = next(style for threshold, style in _SHADES if series.share >= threshold)
    return Text(f"{series.share * 100:.0f}±{series.margin * 100:.0f}", shade)
