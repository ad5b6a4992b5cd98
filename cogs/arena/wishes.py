"""What a member set out to do. It fits into a button's id, so it can wait while they make their first fighter."""

from dataclasses import dataclass

from bot.games.arena.actions import Withdraw
from bot.games.arena.state import Phase, Terms
from bot.hosting.duels import Crossed
from bot.hosting.fighters import Busy
from bot.hosting.presenter import MatchRef
from cogs.core.boards import BoardPresenter, place_of
from cogs.core.cards import Card
from cogs.core.client import Interaction, server_of
from cogs.core.play import opener, playing

_FLAGS = {
    "r": "ranked",
    "p": "roleplay_pace",
    "m": "start_at_melee",
    "c": "classic",
    "n": "no_specs",
    "l": "levelled",
    "h": "hard",
}


@dataclass(frozen=True)
class Spar:
    """Against the computer, in that class or in any."""

    terms: Terms
    class_key: str | None = None


@dataclass(frozen=True)
class Challenge:
    terms: Terms
    opponent: int | None = None


@dataclass(frozen=True)
class Accept:
    match_id: int
    step: int


Wish = Spar | Challenge | Accept


def encode(wish: Wish) -> str:
    match wish:
        case Spar(terms, rival) | Challenge(terms, rival):
            flags = "".join(letter for letter, name in _FLAGS.items() if getattr(terms, name))
            return f"{'s' if isinstance(wish, Spar) else 'c'}.{flags}.{rival or ''}"
        case Accept(match_id, step):
            return f"a.{match_id}.{step}"


def decode(text: str) -> Wish:
    kind, first, second = text.split(".")
    if kind == "a":
        return Accept(int(first), int(second))
    terms = Terms(**{name: letter in first for letter, name in _FLAGS.items()})
    return Spar(terms, second or None) if kind == "s" else Challenge(terms, int(second) if second else None)


async def is_gone(interaction: Interaction, wish: Wish) -> bool:
    """Whether it is for a challenge that has since been taken or has expired."""
    if not isinstance(wish, Accept):
        return False
    match = await interaction.client.hosting.matches.look(MatchRef(server_of(interaction), wish.match_id))
    return match.step != wish.step


async def grant(interaction: Interaction, wish: Wish) -> None:
    """Raises `NoFighter` if the member has none."""
    hosting, server_id, member = interaction.client.hosting, server_of(interaction), interaction.user.id
    match wish:
        case Spar(terms, class_key):
            await hosting.duels.spar(server_id, place_of(interaction), member, class_key, terms, opener(interaction))
        case Challenge(terms, opponent):
            try:
                place = place_of(interaction)
                await hosting.duels.challenge(server_id, place, member, opponent, terms, opener(interaction))
            except Crossed as crossed:
                await _accept(
                    interaction, crossed.match, None, Card("They had challenged you too, so the fight is on.")
                )
        case Accept(match_id, step):
            await _accept(interaction, MatchRef(server_id, match_id), step, None)


async def _accept(interaction: Interaction, ref: MatchRef, step: int | None, receipt: Card | None) -> None:
    hosting, member = interaction.client.hosting, interaction.user.id
    async with playing(interaction, ref, receipt) as presenter:
        try:
            await hosting.duels.accept(ref, step, member, presenter)
        except Busy as busy:
            # Whoever accepts a challenge has no more use for an unanswered one of their own.
            own = await hosting.matches.look(busy.match)
            if own.view.phase is not Phase.CHALLENGE:
                raise
            await hosting.matches.act(own.ref, own.step, Withdraw(member), BoardPresenter(interaction.client.boards))
            await hosting.duels.accept(ref, step, member, presenter)
