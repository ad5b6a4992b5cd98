import tomllib
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_data_file(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    files = [path for package in ("bot", "cogs") for path in (ROOT / package).rglob("*") if path.is_file()]
    data = {path.relative_to(ROOT).as_posix() for path in files if path.suffix not in (".py", ".pyc")}
    assert "bot/db/migrations/0001_arena.sql" in data
    with ZipFile(wheel) as archive:
        assert data <= set(archive.namelist())


def test_requirements_pin_all_that_the_bot_needs():
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    ours = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate()]
    pins = {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in ours}
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    while needs:
        need = Requirement(needs.pop())
        if not need.marker or need.marker.evaluate({"extra": ""}):
            assert pins[canonicalize_name(need.name)] in need.specifier
            needs += metadata.requires(need.name) or []
