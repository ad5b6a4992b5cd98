"""The scripted ruleset, as a server's manager might change it."""

from tests.arena.rules.scripted_fight import SOURCE

WARRIOR_RENAMED = ("[classes.warrior]", "[classes.knight]")
WEAK_SWORD = ('"d10"', '"d2"')


def edited(*changes):
    """Each change replaces the first place that has its old text."""
    source = SOURCE
    for old, new in changes:
        assert old in source
        source = source.replace(old, new, 1)
    return source


def line_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1
