import ast
import inspect
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import cogs
from bot.app.client import Critfizzle
from bot.app.games import GAMES
from bot.app.wiring import add_cogs, cog_classes
from bot.core.config import Config
from bot.db.store import Service
from bot.matches.service import Matches
from bot.services import Services
from cogs.core.client import Feature

SOURCES = sorted(Path(cogs.__file__).parent.rglob("*.py"))


def test_no_cog_reaches_for_the_services():
    found = [
        f"{path}:{node.lineno}"
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr == "services"
    ]
    assert found == []


@pytest.mark.parametrize("cog", cog_classes(GAMES), ids=lambda cog: cog.__name__)
def test_a_cog_is_a_dataclass_whose_fields_hide_no_command(cog):
    assert "__dataclass_fields__" in vars(cog)
    assert [field.name for field in fields(cog) if hasattr(cog, field.name)] == []


@pytest.mark.parametrize("cog", cog_classes(GAMES), ids=lambda cog: cog.__name__)
def test_a_cog_asks_only_for_services_that_it_uses(cog):
    source = "".join(inspect.getsource(base) for base in cog.__mro__ if is_dataclass(base))
    assert [field.name for field in fields(cog) if not re.search(rf"self\.{field.name}\b", source)] == []


async def test_no_two_services_are_of_one_class(arena):
    """A cog is handed them by class, so it could get the wrong one."""
    classes = [type(service) for service in vars(arena.services).values()]
    assert len(set(classes)) == len(classes)


async def test_a_cog_that_asks_for_an_unknown_service_stops_the_start(arena):
    class Greedy(Feature):
        services: Services

    client = Critfizzle(Config())
    with pytest.raises(TypeError, match=r"Services.*not one of the services"):
        await add_cogs(client, arena.services, [GAMES[0]._replace(cogs=[Greedy])])
    for name in list(client.cogs):
        await client.remove_cog(name)


async def test_a_games_own_service_is_built_from_its_fields(arena):
    class Scores(Service):
        matches: Matches

        def handed(self):
            return self._store, self._clock(), self.matches

    class ScoresCog(Feature):
        scores: Scores

    bot = Critfizzle(Config())
    await add_cogs(bot, arena.services, [GAMES[0]._replace(cogs=[ScoresCog])])
    bot.get_cog("SchedulerCog").tick.cancel()
    assert bot.get_cog("ScoresCog").scores.handed() == (arena.store, arena.services.clock(), arena.services.matches)
