"""The packages that other programs may import."""

import subprocess
import sys
from importlib import import_module
from inspect import ismodule
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PUBLIC = {
    "bot.dice": {"DiceError", "odds", "roll"},
    "bot.games.pig": {"solve"},
    "bot.games.backgammon": {"outcomes"},
}
IMPURE = {"discord", "cogs", "bot.db", "bot.services", "aiosqlite", "sqlite3", "asyncpg", "asyncio"}


@pytest.mark.parametrize(("name", "public"), PUBLIC.items())
def test_a_package_exports_only_its_public_names(name, public):
    package = import_module(name)
    exposed = {key for key, value in vars(package).items() if not key.startswith("_") and not ismodule(value)}
    assert set(package.__all__) == exposed == public


@pytest.mark.parametrize(("name", "public"), PUBLIC.items())
def test_the_docs_import_exactly_the_public_names(name, public):
    start = f"from {name} import "
    lines = [line for page in ROOT.glob("docs/**/*.md") for line in page.read_text(encoding="utf-8").splitlines()]
    assert {one for line in lines if line.startswith(start) for one in line.removeprefix(start).split(", ")} == public


@pytest.mark.parametrize("name", PUBLIC)
def test_importing_a_package_loads_no_discord_or_database(name):
    script = f"import sys, {name}; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = set(result.stdout.split())
    assert name in loaded
    assert loaded & IMPURE == set()
