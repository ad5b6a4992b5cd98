"""`critfizzle privacy`, as an operator types it. tests/wire has it beside a running bot."""

import asyncio
import io
import json
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from bot.app import privacy_command
from bot.app.privacy_command import parse_subject
from bot.cli import main
from bot.core.errors import Fatal
from bot.db import backups
from bot.db.store import Store
from tests.databases import contents

IN_USE = Path(__file__).parents[1] / "releases" / "0.1.0" / "critfizzle.db"
ID = 123456789012345678


def first(query):
    with closing(sqlite3.connect(f"{IN_USE.as_uri()}?immutable=1", uri=True)) as db:
        return db.execute(query).fetchone()


@pytest.fixture
def known():
    """The ids of a member and of the server, and the member's fighter."""
    return first("SELECT CAST(owner_id AS TEXT), CAST(server_id AS TEXT), name FROM fighters")


@pytest.fixture
def run(database, tmp_path, capsys, monkeypatch):
    async def set_up():
        await backups.restore(IN_USE, database)
        await (await Store.open(database)).close()

    def run(*words, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = main([*words, "--database", str(database)])
        return status, "".join(capsys.readouterr())

    asyncio.run(set_up())
    monkeypatch.chdir(tmp_path)
    return run


@pytest.mark.parametrize(
    "words",
    [[f" {ID}\n"], [f"<@{ID}>"], [f"<@!{ID}>"], [f"\\<@{ID}>"], [f"\u2068@{ID}\u2069"], ["123456789", "012345678"]],
)
def test_an_id_is_read_as_people_paste_it(words):
    assert parse_subject(words, is_server=False).id == ID


def test_a_link_to_a_channel_names_its_server():
    assert parse_subject([f"https://discord.com/channels/{ID}/{ID + 1}"], is_server=True).id == ID


@pytest.mark.parametrize("text", ["123", "zoe", "", f"<@&{ID}>", f"<#{ID}>", "9" * 19, f"{ID} {ID}", "١" * 18])
def test_anything_else_is_refused(text):
    with pytest.raises(Fatal, match="Copy User ID"):
        parse_subject([text], is_server=False)


def test_an_export_is_private_and_overwrites_nothing(run, known):
    member, server, name = known
    assert run("privacy", "export", f"<@{member}>")[0] == 0
    file = Path(f"critfizzle-member-{member}.json")
    written = file.read_bytes()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert json.loads(written)["member"] == member
    assert name in [one["name"] for one in json.loads(written)["records"] if one["kind"] == "fighters"]
    Path("link").symlink_to("elsewhere")
    for taken in (file.name, "link"):
        status, said = run("privacy", "export", "--server", server, "-o", taken)
        assert (status, "already there" in said) == (1, True)
    assert (file.read_bytes(), Path("elsewhere").exists()) == (written, False)
    assert "Cannot write" in run("privacy", "export", member, "-o", "no/folder.json")[1]
    assert run("privacy", "export", "--server", server)[0] == 0
    assert json.loads(Path(f"critfizzle-server-{server}.json").read_text())["server"] == server


def test_an_export_that_fails_leaves_no_file(run, known, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(privacy_command, "line_of", full)
    status, said = run("privacy", "export", known[0], "-o", "out.json")
    assert (status, Path("out.json").exists()) == (1, False)
    assert "Cannot write out.json: No space left" in said


def test_a_deletion_asks_first_and_leaves_the_database_in_order(run, known, database):
    member, server, name = known
    before = asyncio.run(contents(database))
    for typed, advice in (("n\n", name), ("\n", "Nothing was deleted"), ("", "--yes")):
        status, said = run("privacy", "delete", member, typed=typed)
        assert (status, advice in said) == (1, True)
    assert asyncio.run(contents(database)) == before
    for words, id_ in (([member], member), (["--server", server, "--yes"], server)):
        assert run("privacy", "delete", *words, typed="" if "--yes" in words else " Yes\n")[0] == 0
        assert id_ not in str(asyncio.run(contents(database)))
        assert "All is in order" in run("check")[1]
        assert "holds nothing" in run("privacy", "delete", *words)[1]


def test_an_id_that_is_not_quite_a_members_finds_and_changes_nothing(run, known, database):
    member, server, _ = known
    before = asyncio.run(contents(database))
    channel, match = map(str, first("SELECT channel_id, id FROM matches"))
    for id_, advice in ((server, "Add --server"), (channel, "a channel"), (match, "a match"), (member[:-1], "nothing")):
        assert advice in run("privacy", "delete", id_, "--yes")[1]
    assert "Records: 0" in run("privacy", "export", member[:-1])[1]
    assert asyncio.run(contents(database)) == before
