"""A ruleset's file, and then a short fight under it."""

import tomllib
from random import Random

from bot.encoding import decode
from bot.games.arena.actions import Join
from bot.games.arena.duel import Duel
from bot.games.arena.levelling import stock_fighter
from bot.games.arena.ruleset import parse, standard_source
from bot.games.arena.ruleset_file import source_from
from bot.games.arena.state import Fight, Terms
from bot.games.game import COMPUTER
from bot.games.play import Playthrough
from bot.refusal import Refusal
from tests.fuzz.mutation import words_in
from tests.games.arena import extremes
from tests.games.arena.ring import SOURCE


def _one_class(key):
    """In a small file, a change is likely to touch what the fight uses."""
    document = tomllib.loads(standard_source())
    document["classes"] = {key: document["classes"][key]}
    wanted = repr(document["classes"])
    for table in ("specs", "spells", "weapons", "statuses"):
        document[table] = {name: entry for name, entry in document[table].items() if repr(name) in wanted}
        wanted += repr(document[table])
    return extremes.toml(document)


SEEDS = [
    source.encode()
    for source in (standard_source(), SOURCE, extremes.smallest(), *map(_one_class, parse(standard_source()).classes))
]
WORDS = [*words_in(SEEDS), '"10d100+99"', '"""', "'''", "1979-05-27", "07:32:00", "0x10", "inf", "[[", "]]"]
LONGEST = 30_000
TURNS = 6


def check(data):
    try:
        source = source_from(decode(data).text)
        rules = parse(source)
    except Refusal as refusal:
        str(refusal).encode()
        return False
    assert source_from(decode(source.encode()).text) == source
    _fight(rules, Random(data))
    return True


def _fight(rules, rng):
    points = rng.choice(rules.ranks).points
    joins = [Join(player, stock_fighter(rules, rng.choice([*rules.classes]), points)) for player in (1, COMPUTER)]
    play = Playthrough(Duel(rules), Fight(Terms(start_at_melee=rng.random() < 0.5)), rng.randbytes(32))
    play.play(joins)
    for _ in range(TURNS):
        if not play.game.wait(play.state):
            return
        play.play([rng.choice(play.game.legal(play.state, 1))])
