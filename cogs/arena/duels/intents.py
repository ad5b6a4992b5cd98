"""The ways to enter a fight, as data. An intent fits in a button's id, so it can wait while a fighter is created."""

from dataclasses import dataclass, replace
from functools import partial

from bot.arena.duels.service import CrossedChallenge, Duels
from bot.arena.fighters.rules import Busy
from bot.arena.nights.service import Nights
from bot.arena.rules.actions import Withdraw
from bot.arena.rules.state import Phase, Terms
from bot.arena.rules.view import FightView
from bot.arena.tournaments.service import Tournaments
from bot.matches.presenter import MatchRef, Snapshot
from bot.matches.service import Matches
from cogs.arena.venues import attendance
from cogs.arena.venues import cards as venue_cards
from cogs.core.boards import BoardPresenter
from cogs.core.cards import Card, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.messages import place_of
from cogs.matches.play import opener, playing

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
    """Against the computer, in that class or a random one."""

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
    side: int | None = None


@dataclass(frozen=True)
class Seek:
    """Look for an opponent on tonight's list."""

    at_once: bool


@dataclass(frozen=True)
class Enter:
    """Enter that tournament, or the current one."""

    tournament_id: int | None = None


Intent = Spar | Challenge | Accept | Seek | Enter


def encode(intent: Intent) -> str:
    match intent:
        case Spar(terms, rival) | Challenge(terms, rival):
            flags = "".join(letter for letter, name in _FLAGS.items() if getattr(terms, name))
            group = f".{terms.seats}.{terms.teams}" if terms.is_group else ""
            return f"{'s' if isinstance(intent, Spar) else 'c'}.{flags}.{rival or ''}{group}"
        case Accept(match_id, step, side):
            return f"a.{match_id}.{step}" + ("" if side is None else f".{side}")
        case Seek(at_once):
            return f"n.{at_once:d}"
        case Enter(tournament_id):
            return f"t.{tournament_id or 0}"


def decode(text: str) -> Intent:
    kind, *parts = text.split(".")
    if kind == "a":
        return Accept(*map(int, parts))
    if kind == "n":
        return Seek(parts == ["1"])
    if kind == "t":
        return Enter(int(parts[0]) or None)
    flags, rival, *group = parts
    terms = Terms(**{name: letter in flags for letter, name in _FLAGS.items()})
    if group:
        terms = replace(terms, seats=int(group[0]), teams=int(group[1]))
    return Spar(terms, rival or None) if kind == "s" else Challenge(terms, int(rival) if rival else None)


@dataclass
class IntentRunner:
    """Carries out an intent."""

    duels: Duels
    matches: Matches
    nights: Nights
    tournaments: Tournaments

    async def is_gone(self, interaction: Interaction, intent: Intent) -> bool:
        """Whether it is for a challenge that has since been taken or has expired."""
        if not isinstance(intent, Accept):
            return False
        match = await self.matches.look(MatchRef(server_of(interaction), intent.match_id))
        return match.step != intent.step

    async def run(self, interaction: Interaction, intent: Intent) -> None:
        """Raises `NoFighter` if the member has none."""
        server_id, member = server_of(interaction), interaction.user.id
        match intent:
            case Spar(terms, class_key):
                await self.duels.spar(server_id, place_of(interaction), member, class_key, terms, opener(interaction))
            case Challenge(terms, opponent):
                await self._challenge(interaction, terms, opponent)
            case Accept(match_id, step, side):
                await self._accept(interaction, MatchRef(server_id, match_id), step, side)
            case Seek(at_once):
                await attendance.require_night_viewable(self.nights, interaction)
                pairing = await self.nights.seek(server_id, member, at_once=at_once)
                await reply_privately(interaction, venue_cards.on_the_list(pairing, await self.nights.view(server_id)))
            case Enter(tournament_id):
                await attendance.require_tournament_viewable(self.tournaments, interaction, tournament_id)
                entry = await self.tournaments.join(server_id, member, tournament_id)
                await reply_privately(interaction, venue_cards.entered(*entry))

    async def _challenge(self, interaction: Interaction, terms: Terms, opponent: int | None) -> None:
        places = interaction.client.places
        place, member = place_of(interaction), interaction.user.id
        members = [member, opponent] if opponent else [member]
        may_list = terms.ranked and await attendance.may_list(self.nights, interaction, place, members)
        arguments = (server_of(interaction), place, member, opponent, terms, opener(interaction))
        try:
            await self.duels.challenge(*arguments, may_list=may_list)
        except CrossedChallenge as crossed:
            # Accepting theirs puts the fight in their channel, so that must suit this member.
            if await places.may_move(place, crossed.place) and await places.may_view(interaction, crossed.place):
                receipt = Card("They had challenged you too, so the fight is on.")
                await self._accept(interaction, crossed.match, receipt=receipt)
            else:
                await self.duels.challenge(*arguments, may_list=may_list, may_cross=False)

    async def _accept(
        self,
        interaction: Interaction,
        ref: MatchRef,
        step: int | None = None,
        side: int | None = None,
        receipt: Card | None = None,
    ) -> None:
        member = interaction.user.id
        async with playing(self.matches, interaction, ref, receipt) as presenter:
            match: Snapshot[FightView] = await self.matches.look(ref)
            members = [member, *(fighter.player for fighter in match.view.fighters)]
            ranked = match.view.terms.ranked
            may_list = ranked and await attendance.may_list(self.nights, interaction, match.placement, members)
            accept = partial(self.duels.accept, ref, step, member, presenter, side, may_list=may_list)
            try:
                await accept()
            except Busy as busy:
                # If only the member's own unanswered challenge is in the way, withdraw it.
                own = await self.matches.look(MatchRef(ref.server_id, busy.match_id))
                if own.view.phase is not Phase.CHALLENGE:
                    raise
                await self.matches.act(own.ref, own.step, Withdraw(member), BoardPresenter(interaction.client.boards))
                await accept()
