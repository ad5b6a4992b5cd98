from typing import get_type_hints

from bot.tabletop.rules.options import SETTINGS, TableOptions


def test_every_value_of_every_option_has_words():
    kinds = get_type_hints(TableOptions)
    values = [(name, value) for name, kind in kinds.items() for value in ((True, False) if kind is bool else kind)]
    assert sorted((setting.field, setting.value) for setting in SETTINGS) == sorted(values)
