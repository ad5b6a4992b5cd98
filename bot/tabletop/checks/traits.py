"""The abilities, skills and saves that a member can name."""

from bot.core import names
from bot.db.protocols import Reader
from bot.tabletop.checks.rules import TRAITS, Kind, Trait
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.seats import Actor, character_of, party
from bot.tabletop.systems.registry import profile_of


async def traits_at_hand(db: Reader, actor: Actor) -> list[Trait]:
    """The usual ones, then any other skills on the sheets of the member and of the channel's party."""
    session = await session_repo.in_channel(db, actor.server_id, actor.channel_id)
    known = [await character_of(db, actor), *((await party(db, session)).values() if session else ())]
    skills = (Trait(Kind.SKILL, skill) for one in known if one for skill in profile_of(one.sheet).skills)
    return list(dict.fromkeys([*TRAITS, *skills]))


def trait_called(typed: str, traits: list[Trait]) -> Trait:
    missing = "There is no ability, skill or save"
    return _meant(typed, traits) or names.find(typed, traits, lambda trait: trait.name, missing=missing)


def suggested_traits(typed: str, traits: list[Trait]) -> list[str]:
    meant = _meant(typed, traits)
    matching = names.matching(typed, (trait.name for trait in traits))
    return list(dict.fromkeys([meant.name, *matching] if meant else matching))


def _meant(typed: str, traits: list[Trait]) -> Trait | None:
    """Abilities come first in the list, so "dex" is the ability, while "dex save" and "will" are saves."""
    wanted = names.key(typed)
    for trait in traits:
        suffix = "save" if trait.kind is Kind.SAVE else "check"
        if wanted.removesuffix(suffix) in (names.key(trait.key), names.key(trait.name).removesuffix(suffix)):
            return trait
    return None
