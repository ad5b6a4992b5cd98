import tomllib
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from bot.core import toml
from bot.core.toml import format_path, key_lines

TRICKY = '''\
a.b = 1.5 # [no] = table
text = """
[neither] "nor" \\""" this
"""
list = [
  1,
  [2, { c = '[', d.e = 3 }],
]
[[many]]
[[many]]
"f" = 1979-05-27 07:32:00
[ g . h ]
i = {}
'''


def test_every_key_is_found_on_its_line():
    assert tomllib.loads(TRICKY)["list"][1][1]["d"]["e"] == 3
    assert {format_path(path): line for path, line in reversed(list(key_lines(TRICKY)))} == {
        **dict.fromkeys(["a", "a.b"], 1),
        "text": 2,
        "list": 5,
        "list[1]": 6,
        **dict.fromkeys(["list[2]", "list[2][1]", "list[2][2]", "list[2][2].c", "list[2][2].d", "list[2][2].d.e"], 7),
        "many": 9,
        "many[1]": 9,
        "many[2]": 10,
        "many[2].f": 11,
        "g": 12,
        "g.h": 12,
        "g.h.i": 13,
    }


@given(st.lists(st.sampled_from([*"[]{}=,.\n \"'#\\a1", '"""', "'''", "a = "]), max_size=30).map("".join))
def test_any_text_loads_as_tomllib_has_it_or_is_bad_syntax(text):
    with suppress(toml.BadSyntax):
        assert toml.load(text, backslash_advice="") == tomllib.loads(text)
