"""Recovers the quotes of a line that version 0.1.0 logged without them.

The patterns match that version's sentences, so they never change with today's. Typed text can look like any of the
sentences, so every pattern is tried, and a line may give more quotes than it has.
"""

import re
from collections.abc import Collection
from operator import itemgetter

from bot.tabletop.combat.quotes import Kind, Quote

_ENTRANCE = re.compile(r"Into the fight: (.+?)\.(?: \(initiative [^()]*\))?")
_SEVERAL = re.compile(r"(.+?) \d+(?:, \1 \d+)* and (?:\1 \d+|\d+ more)")
_ATTACK = r"^(?P<owner>.+?) (?:critically hits|hits|misses) .+? with the "
_AFFINITY = r"(?: \((?:resistant|immune|vulnerable)\))?"
_PARRY_COST = r"(?: It costs (?:this round's attack|next round's initiative|the attack of round \d+)\.)?"
_DICE = r"(?: \(.*\))?$"
_AFTER_DAMAGE = rf"{_AFFINITY}\.{_PARRY_COST}{_DICE}"
_NO_EFFECT = r"no longer |(?:initiative -?\d+|\d+ healing|\d+ temporary hit points|a change of resistance)\.$"
_PATTERNS = (
    # The kind of quote, whether it is an echo, and how it is found.
    (Kind.DECLARATION, False, r"^(?P<owner>.+?) acts: (?P<text>.+)\.$"),
    (Kind.EFFECT, False, rf"(?=(?:: | concentrates on )(?!{_NO_EFFECT})(?P<text>.+?)(?:, for \d+ rounds?)?\.$)"),
    (Kind.EFFECT, True, r"(?:: no longer| no longer holds) (?P<text>.+)\.$"),
    (Kind.WEAPON, False, rf"{_ATTACK}(?P<text>.+?)(?: for \d+ .+)?\.{_DICE}"),
    (Kind.WEAPON, False, r"^(?P<owner>.+?) picks up the (?P<text>.+), instead of an attack\.$"),
    (Kind.DAMAGE_TYPE, False, rf"{_ATTACK}.+? for \d+ (?P<text>.+?){_AFTER_DAMAGE}"),
    (Kind.DAMAGE_TYPE, False, r": a change of resistance\. \(\w+ to (?P<text>.+)\)$"),
    (Kind.DAMAGE_TYPE, True, rf" takes \d+ (?!damage{_AFTER_DAMAGE})(?P<text>.+?){_AFTER_DAMAGE}"),
    (Kind.DICE_TAGS, True, r" takes \d+ .*\. \(.*\[(?![\d, ]+\])(?P<text>)"),
)


def quotes_in(line: str, wielders: Collection[str] = ()) -> list[Quote]:
    """Leftmost first. "The Axe of Ash" can be split only with the name, so such weapons are found for `wielders`."""
    if entrance := _ENTRANCE.fullmatch(line):
        several = _SEVERAL.fullmatch(entrance[1])
        return [Quote(Kind.ENTRANT, several[1] if several else entrance[1])]
    if line.startswith("Out of the fight: "):
        return []
    patterns = list(_PATTERNS)
    if wielders:
        owner = rf"(?P<owner>(?:{'|'.join(map(re.escape, wielders))})(?: \d+)?)"
        weapon = r"(?:^|\. )The (?P<text>(?:(?! was sundered\.).)+)"
        patterns.append((Kind.WEAPON, False, rf"{weapon} of {owner} (?:(?:is|was) sundered|falls to the ground)(?=\.)"))
    found = [
        (match.start("text"), Quote(kind, match["text"], match.groupdict().get("owner", ""), is_echo))
        for kind, is_echo, pattern in patterns
        for match in re.finditer(pattern, line)
    ]
    quotes = []
    for _, quote in sorted(found, key=itemgetter(0)):
        quotes.append(quote)
        if quote.kind is Kind.DECLARATION or (quote.kind is Kind.EFFECT and quote.is_echo):
            break  # It runs to the end of the line, so any later match is only a part of it.
    return quotes
