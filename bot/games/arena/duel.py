"""A fight from challenge to result, as a game for the match runtime."""

from dataclasses import dataclass
from random import Random

from bot.games.arena.actions import (
    LONGEST_POSE,
    Action,
    Choose,
    Entrant,
    Forfeit,
    Join,
    Lapse,
    Move,
    MoveKind,
    Pose,
    Ready,
    Withdraw,
)
from bot.games.arena.computer import easy, hard
from bot.games.arena.events import Event, Forfeited
from bot.games.arena.levelling import levelled
from bot.games.arena.moves import legal_moves, objection
from bot.games.arena.payout import require_near_ranks
from bot.games.arena.round import resolve_round
from bot.games.arena.ruleset import Ruleset
from bot.games.arena.state import Combatant, Ending, Fight, How, Phase, Range
from bot.games.arena.view import FightView, view_of
from bot.games.game import Die, Wait, is_computer
from bot.refusal import Refusal

NOT_YOUR_FIGHT = "You are not in this fight. Start your own with /arena challenge or /arena spar."
_TOO_LATE_OR_SOON = {
    Phase.CHALLENGE: "Nobody has accepted this challenge yet.",
    Phase.ANNOUNCED: "This fight has its fighters, and starts when both are ready.",
    Phase.FIGHTING: "This fight has already started.",
    Phase.OVER: "This fight is over.",
}


@dataclass(frozen=True)
class Duel:
    rules: Ruleset

    def legal(self, state: Fight, player: int) -> list[Action]:
        actor = state.seated(player)
        if actor and state.phase is Phase.ANNOUNCED:
            return [Ready(player)]
        if actor and state.phase is Phase.FIGHTING:
            return [Choose(player, move) for move in legal_moves(state, self.rules, actor)]
        return []

    def apply(self, state: Fight, action: Action, dice: Die) -> tuple[Fight, list[Event]]:
        fight = state.copy()
        events = self._perform(fight, action)
        rounds = self._play_on(fight, dice)
        if events or rounds:
            fight.story = (*self._unseen(state), *events, *rounds)
        if (fight.phase, fight.round) != (state.phase, state.round):
            fight.step += 1
        return fight, events + rounds

    def view(self, state: Fight, viewer: int | None) -> FightView:
        return view_of(state, self.rules, viewer)

    def step(self, state: Fight) -> int:
        return state.step

    def page(self, state: Fight) -> int:
        return state.step

    def wait(self, state: Fight) -> Wait | None:
        timers = self.rules.timers
        return {
            Phase.CHALLENGE: Wait(timers.challenge, is_turn=False),
            Phase.ANNOUNCED: Wait(timers.ready, is_turn=True),
            Phase.FIGHTING: Wait(timers.roleplay_round if state.terms.roleplay_pace else timers.round, is_turn=True),
        }.get(state.phase)

    def awaited(self, state: Fight) -> list[int]:
        if state.phase is Phase.ANNOUNCED:
            return [combatant.player for combatant in state.combatants if not combatant.ready]
        if state.phase is Phase.FIGHTING:
            return [combatant.player for combatant in self._undecided(state)]
        return []

    def timeout(self, state: Fight) -> Action:
        return Lapse()

    def computer(self, view: FightView, rng: Random) -> Action:
        assert view.own
        player = view.figures[view.own.seat].player
        choose = hard.choose if view.terms.hard else easy.choose
        return Ready(player) if view.phase is Phase.ANNOUNCED else Choose(player, choose(view, rng))

    def _perform(self, fight: Fight, action: Action) -> list[Event]:
        match action:
            case Join():
                self._join(fight, action)
            case Withdraw(player):
                if player != fight.invited:
                    _participant(fight, player)
                _require(fight, Phase.CHALLENGE, Phase.ANNOUNCED)
                fight.end(Ending(How.WITHDRAWN, by=player))
            case Ready(player):
                _participant(fight, player, Phase.ANNOUNCED).ready = True
                if all(combatant.ready for combatant in fight.combatants):
                    fight.phase, fight.round = Phase.FIGHTING, 1
            case Choose(player, move):
                actor = _participant(fight, player, Phase.FIGHTING)
                if reason := objection(fight, self.rules, actor, move):
                    raise Refusal(reason)
                actor.move, actor.lapses, actor.last_chose = move, 0, fight.round
            case Pose(player, text):
                if len(text) > LONGEST_POSE:
                    raise Refusal(f"A pose has at most {LONGEST_POSE} characters, and that one has {len(text)}.")
                _participant(fight, player, Phase.FIGHTING).pose = text
            case Forfeit(player):
                quitter = _participant(fight, player, Phase.FIGHTING)
                return _forfeit(fight, [quitter] if quitter.standing else [], by_lapse=False)
            case Lapse():
                return self._lapse(fight)
        return []

    def _join(self, fight: Fight, join: Join) -> None:
        require_open_to(fight, join.player)
        fight.unranked = fight.unranked or join.unranked
        seat, stats = len(fight.combatants), join.entrant.stats
        if fight.ranked:
            for other in fight.combatants:
                require_near_ranks(self.rules, stats.rank_points, other.stats.rank_points)
        side = seat if join.side is None else join.side
        fight.combatants.append(_fresh(fight, seat, join.player, side, join.entrant))
        if len(fight.combatants) == fight.terms.seats:
            if fight.terms.levelled and not fight.terms.ranked:
                lowest = min(combatant.stats.rank_points for combatant in fight.combatants)
                fight.combatants = [
                    _fresh(fight, one.seat, one.player, one.side, levelled(self.rules, one.entrant, lowest))
                    for one in fight.combatants
                ]
            opening = Range.MELEE if fight.terms.start_at_melee else Range.MISSILE
            fight.ranges = [[opening] * fight.terms.seats for _ in fight.combatants]
            fight.phase = Phase.ANNOUNCED

    def _lapse(self, fight: Fight) -> list[Event]:
        if fight.phase is not Phase.FIGHTING:
            _require(fight, Phase.CHALLENGE, Phase.ANNOUNCED)
            fight.end(Ending(How.EXPIRED))
            return []
        for idler in self._undecided(fight):
            idler.move, idler.lapses = Move(MoveKind.PASS), idler.lapses + 1
        gone = [combatant for combatant in fight.standing if combatant.lapses >= self.rules.limits.lapses]
        # One who left just as early may have fewer lapses, since a lost round is none.
        if gone and all(one.lapses and one.last_chose <= gone[0].last_chose for one in fight.standing):
            fight.story = ()
            fight.end(Ending(How.ABANDONED))
            return []
        return _forfeit(fight, gone, by_lapse=True)

    def _play_on(self, fight: Fight, dice: Die) -> list[Event]:
        """Resolve rounds until someone has a choice to make."""
        events: list[Event] = []
        while fight.phase is Phase.FIGHTING and not self._undecided(fight):
            events += resolve_round(fight, self.rules, dice)
        return events

    def _undecided(self, fight: Fight) -> list[Combatant]:
        return [each for each in fight.combatants if each.move is None and each.can_move(self.rules, fight.round)]

    def _unseen(self, fight: Fight) -> tuple[Event, ...]:
        """While only the computer can move, play never pauses to show a board, so the story must be kept."""
        members = [combatant for combatant in fight.combatants if not is_computer(combatant.player)]
        unwatched = members and not any(member.can_move(self.rules, fight.round) for member in members)
        return fight.story if unwatched else ()


def require_open_to(fight: Fight, player: int) -> None:
    if fight.seated(player):
        raise Refusal("You are already in this fight, and your own fighters never meet each other.")
    _require(fight, Phase.CHALLENGE)
    if fight.combatants and fight.invited not in (None, player):
        raise Refusal("This challenge is for someone else. Make your own with /arena challenge.")


def _fresh(fight: Fight, seat: int, player: int, side: int, entrant: Entrant) -> Combatant:
    stats = entrant.stats
    specs = () if fight.terms.no_specs else stats.powers + entrant.specs
    return Combatant(seat, player, side, entrant, stats.hp, stats.sp, stats.missiles, specs)


def _require(fight: Fight, *phases: Phase) -> None:
    if fight.phase not in phases:
        raise Refusal(_TOO_LATE_OR_SOON[fight.phase])


def _participant(fight: Fight, player: int, phase: Phase | None = None) -> Combatant:
    combatant = fight.seated(player)
    if combatant is None:
        raise Refusal(NOT_YOUR_FIGHT)
    if phase:
        _require(fight, phase)
    return combatant


def _forfeit(fight: Fight, quitters: list[Combatant], *, by_lapse: bool) -> list[Event]:
    for quitter in quitters:
        quitter.standing = False
    sides = {combatant.side for combatant in fight.standing}
    if len(sides) == 1:
        fight.end(Ending(How.FORFEIT, tuple(sides)))
    return [Forfeited(quitter.seat, by_lapse) for quitter in quitters]
