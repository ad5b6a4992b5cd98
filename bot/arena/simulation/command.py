"""`critfizzle simulate`."""

import sys
from pathlib import Path

from bot.arena.rules.ruleset import Rank, Ruleset, parse, standard_source
from bot.arena.rulesets.file import MAX_FILE_SIZE, TooLarge, source_from
from bot.arena.simulation import report
from bot.arena.simulation.league import play_league
from bot.core.encoding import decode
from bot.core.errors import Fatal
from bot.core.names import compact


def simulate(rules_file: Path | None, rank: str, fights: int, seed: int, picture: Path | None, as_json: bool) -> None:
    source = _read(rules_file) if rules_file else standard_source()
    rules = parse(source)
    if picture and not picture.absolute().parent.is_dir():
        raise Fatal(f"Cannot write {picture}: its folder does not exist.")
    league = play_league(source, rules, _rank(rules, rank), fights, seed)
    if as_json:
        print(report.as_json(league))
    else:
        report.print_table(league)
    if picture:
        try:
            picture.write_bytes(report.as_heat_map(league))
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
