import ast
from dataclasses import fields
from pathlib import Path

import pytest

import cogs
from bot.app.games import GAMES
from bot.app.wiring import cog_classes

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
