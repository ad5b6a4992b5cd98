"""Picking players out of a party, by what a DM types."""

import re

from bot.core import names
from bot.core.errors import Refusal
from bot.tabletop.characters.repo import Character

Party = dict[int, Character]
"""By member."""

_MENTION = re.compile(r"<@!?(\d+)>")
_MAX_SUGGESTION_LENGTH = 100


def chosen(party: Party, typed: str | None) -> Party:
    """`typed` holds characters' names between commas, or mentions. Nothing means everyone."""
    if not party:
        raise Refusal("Nobody has joined this session yet. /session show has the Join button.")
    if typed is None:
        return party
    members = {int(member) for member in _MENTION.findall(typed)}
    if members - party.keys():
        raise Refusal("Someone you mentioned has not joined this session. /session show lists the party.")
    pieces = [piece for piece in _MENTION.sub(",", typed).split(",") if piece.strip()]
    keys = {member: names.key(character.name) for member, character in party.items()}
    while pieces:
        member, taken = _first_named(party, keys, pieces)
        members.add(member)
        del pieces[:taken]
    if not members:
        raise Refusal("That names nobody. Type characters' names between commas, or leave it out for everyone.")
    return {member: character for member, character in party.items() if member in members}


def _first_named(party: Party, keys: dict[int, str], pieces: list[str]) -> tuple[int, int]:
    """The member, and how many pieces the name took: it may have commas of its own."""
    for taken in sorted({key.count(",") + 1 for key in keys.values()}, reverse=True):
        wanted = names.key(",".join(pieces[:taken]))
        found = [member for member, key in keys.items() if key == wanted]
        if len(found) > 1:
            raise Refusal(f"More than one player has a {party[found[0]].name}. Mention the player instead.")
        if found:
            return found[0], taken
    return names.find(pieces[0], list(party), lambda member: party[member].name, missing="The party has nobody"), 1


def completions(party: Party, typed: str) -> list[str]:
    """Ways to finish the last name in a list, or to add one to it."""
    if len(typed) > _MAX_SUGGESTION_LENGTH:
        return []
    everyone = {names.key(character.name): character.name for character in party.values()}
    *earlier, last = map(names.tidy, typed.split(","))
    offered = [", ".join([*earlier, name]) for name in names.matching(last, _besides(everyone, earlier))]
    if names.key(last) in everyone:
        offered += [", ".join([*earlier, last, name]) for name in _besides(everyone, [*earlier, last])]
    return [each for each in offered if len(each) <= _MAX_SUGGESTION_LENGTH]


def _besides(everyone: dict[str, str], listed: list[str]) -> list[str]:
    keys = set(map(names.key, listed))
    return [name for key, name in everyone.items() if key not in keys]
