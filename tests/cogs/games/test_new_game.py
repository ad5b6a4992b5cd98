"""The game that docs/architecture.md builds, run from the page itself."""

import re
import sys
from functools import partial
from pathlib import Path
from types import ModuleType

import pytest

from bot import services
from bot.app.offline import audit
from bot.matches.archive import verification
from tests.databases import contents

PAGE = Path(__file__).parents[3] / "docs" / "architecture.md"


@pytest.fixture
def sixes(monkeypatch):
    """Ask for it before `server`."""
    module, kinds = ModuleType("sixes"), services.match_types
    monkeypatch.setitem(sys.modules, "sixes", module)
    exec("".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)), vars(module))
    monkeypatch.setattr(services, "match_types", lambda *needs: kinds(*needs) | {"sixes": module.SixesMatchType()})
    monkeypatch.setitem(verification.ROLLS, "sixes", partial(verification._rolls_all_of, verification.D6))
    return module


async def test_the_example_is_a_whole_game(sixes, server, ada, ben, randomness):
    randomness.token_bytes = (1116).to_bytes  # This seed rolls 2, 4, 6, 1.
    await sixes.setup(server.env.bot)
    await server.env.bot.tree.sync()
    await ada.slash("sixes")
    assert "not your game" in (await ben.press("Roll")).text
    await ada.press("Roll")
    assert "2 4 6" in (await ada.press("Roll")).text
    assert "recomputed **3 dice**" in (await ada.slash("verify")).text
    await ada.slash("sixes")
    await server.env.advance_time(62)
    assert "Roll" not in ada.buttons()
    await ada.slash("sixes")
    await ada.slash("privacy delete")
    await ada.press("Yes, delete")
    assert str(ada.id) not in str(await contents(server.config.database))
    assert (await audit(server.config.database)).problems == []
