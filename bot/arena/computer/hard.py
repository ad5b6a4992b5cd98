"""An opponent that reads you: it guesses your move from what would suit you and from your habits, and answers that."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import exp
from operator import mul
from random import Random

from bot.arena.computer import easy
from bot.arena.computer.evaluation import Corner, Outlook, Worth
from bot.arena.computer.forecast import ATTACK, Play, exchange, play_of
from bot.arena.rules.actions import Move, MoveKind
from bot.arena.rules.moves import repertoire
from bot.arena.rules.ruleset import Ruleset, ruleset_cache
from bot.arena.rules.view import FighterView, FightView

PASS = Move(MoveKind.PASS)
WHIM = 0.06
"""A move that is worse by this many rounds is made about a third as often. Without it, the computer could be read."""
DOUBT = 0.25
"""The same, for the opponent."""
TRUST_IN_REASON = 4
"""How many observed moves count as much as the guess from reasoning."""
LIKELY_MOVES = 3
SECOND_THOUGHTS = 3
MAX_HOLD_ROUNDS = 5
"""The most rounds that the standard ruleset's statuses, added up, can have in store to take from a fighter."""

Options = dict[Play, Worth]


def choose(view: FightView, rng: Random) -> Move:
    assert view.own
    rules, own = view.rules, view.figures[view.own.seat]
    opponents = [figure for figure in view.figures if figure.standing and figure.side != own.side]
    # One click plays all the rounds in which no member can move, and thinking through each would stall the bot.
    if all(_rounds_held(view, figure) > MAX_HOLD_ROUNDS for figure in opponents):
        return easy.best_by_itself(view, rng)
    target = min(opponents, key=lambda figure: figure.hp)
    me, foe = Corner(rules, own, view.round), Corner(rules, target, view.round)
    moment = (view.ranges[own.seat][target.seat], view.round, rules.limits.rounds)
    mine, theirs = Outlook(me, foe, *moment), Outlook(foe, me, *moment)
    aimed = [play_of(rules, move) for move in view.own.moves if move.target in (None, target.seat)]
    plays = [play for play in aimed if _is_sensible(mine, play)] or [play_of(rules, PASS)]
    answers = _likely(theirs, mine, _visible_plays(rules, theirs, no_specs=view.terms.no_specs))
    payoffs = _payoffs(mine, theirs, {play: mine.worth(play) for play in plays}, answers)
    seen = [target.habits.count(answer.habit) for answer in answers]
    guess = [
        (TRUST_IN_REASON * chance + times) / (TRUST_IN_REASON + sum(seen))
        for chance, times in zip(_second_guess(payoffs), seen, strict=True)
    ]
    return rng.choices(plays, _leanings(_expected(payoffs, guess), WHIM))[0].move


def _rounds_held(view: FightView, figure: FighterView) -> int:
    holds = (each for each in figure.lasting if view.rules.statuses[each.status].loses_move and not each.blocked)
    return sum(hold.last_round - view.round + 1 for hold in holds)


def _is_sensible(outlook: Outlook, play: Play) -> bool:
    return bool(play.effects or play.range_after or play.move.kind is MoveKind.ATTACK) and not outlook.is_futile(play)


def _payoffs(actor: Outlook, other: Outlook, plays: Options, answers: Options) -> list[list[float]]:
    """To the actor, by play and answer."""
    me, foe, range_, other_range = actor.me.now, other.me.now, actor.range, actor.other_range()
    table = []
    for play, worth in plays.items():
        row = []
        for answer, answer_worth in answers.items():
            mine, theirs, i_lead, they_lead, range_changes = exchange(me, foe, range_, play, answer)
            gained = actor.score(worth, mine, they_lead * answer_worth.kills)
            lost = other.score(answer_worth, theirs, i_lead * worth.kills)
            row.append(gained - lost + range_changes * other_range)
        table.append(row)
    return table


def _expected(payoffs: Iterable[Sequence[float]], chances: Sequence[float]) -> list[float]:
    return [sum(map(mul, row, chances)) for row in payoffs]


def _leanings(values: list[float], temperature: float) -> list[float]:
    best = max(values)
    return [exp((value - best) / temperature) for value in values]


def _second_guess(payoffs: list[list[float]]) -> list[float]:
    """How often to expect each answer, once both sides have thought about each other's thoughts for a while."""
    losses = [[-payoff for payoff in column] for column in zip(*payoffs, strict=True)]
    theirs = [1 / len(losses)] * len(losses)
    for thought in range(SECOND_THOUGHTS if len(losses) > 1 else 0):
        mine = _leanings(_expected(payoffs, theirs), DOUBT)
        reply = _leanings(_expected(losses, mine), DOUBT * sum(mine))
        weight = 1 / (thought + 2)
        fresh = weight / sum(reply)
        theirs = [(1 - weight) * old + fresh * new for old, new in zip(theirs, reply, strict=True)]
    return theirs


def _likely(theirs: Outlook, mine: Outlook, plays: list[Play]) -> Options:
    """The opponent's best moves against my routine, and the ones that they keep making."""
    options = {play: theirs.worth(play) for play in plays}
    if len(options) <= LIKELY_MOVES + 1:
        return options
    attack = play_of(mine.me.bare.rules, ATTACK)
    routine = dict(mine.race.routine.plays(attack))
    values = _expected(
        _payoffs(theirs, mine, options, {play: mine.worth(play) for play in routine}), [*routine.values()]
    )
    best = [play for play, _ in sorted(zip(plays, values, strict=True), key=lambda pair: -pair[1])[:LIKELY_MOVES]]
    habits = theirs.me.figure.habits
    return {
        play: options[play] for play in plays if play in best or play.move == ATTACK or habits.count(play.habit) > 1
    }


def _visible_plays(rules: Ruleset, theirs: Outlook, *, no_specs: bool) -> list[Play]:
    """A class's powers are no secret, but packed items are, so those always come as a surprise."""
    corner, figure = theirs.me, theirs.me.figure
    known = _known_plays(rules, figure.stats.spells, () if no_specs else figure.stats.powers, figure.specs_used)
    plays = [
        play
        for play in known
        if play.cost <= corner.sp
        and not corner.now.forbids & play.involves
        and (play.effects or play.range_after is not theirs.range)
        and not (play.effects and play.effects.needs == "wounded" and figure.hp * 2 > figure.stats.hp)
        and not theirs.is_futile(play)
    ]
    return plays if plays and figure.can_move else [play_of(rules, PASS)]


@ruleset_cache(maxsize=1024)
def _known_plays(rules: Ruleset, spells: tuple[str, ...], powers: tuple[str, ...], used: tuple[str, ...]) -> list[Play]:
    left = tuple(key for key in Counter(powers) - Counter(used) if rules.specs[key].usable)
    return [play_of(rules, move) for move in repertoire(rules, spells, left, None)]
