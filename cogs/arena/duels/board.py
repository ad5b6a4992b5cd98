"""The public board of a fight: which card it shows when, and the card for a round."""

from discord import ButtonStyle

from bot.arena.rules.actions import MoveKind
from bot.arena.rules.state import Phase, Range
from bot.arena.rules.view import FightView
from bot.matches.game import is_computer
from bot.matches.presenter import Snapshot
from cogs.arena.duels import lobby, result
from cogs.arena.duels.bet_pool import odds
from cogs.arena.duels.entrances import introductions
from cogs.arena.duels.narration import narrate
from cogs.arena.duels.pickers import move_button
from cogs.arena.duels.scoreboard import billing, health, members_among, ranges, score
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import button
from cogs.core.text import bold, countdown, paragraphs
from cogs.matches.play import control_id, dice_proof


class DuelRenderer:
    def board(self, match: Snapshot[FightView]) -> Card:
        if match.deadline is None:
            return result.decided(match) if match.view.outcomes else result.undecided(match)
        draw = {
            Phase.CHALLENGE: lobby.gathering if match.view.terms.is_group else lobby.challenge,
            Phase.ANNOUNCED: lobby.announcement,
            Phase.BETTING: lobby.betting,
            Phase.FIGHTING: _round,
        }
        return draw[match.view.phase](match, countdown(match.deadline))

    def final_card(self, match: Snapshot[FightView]) -> Card:
        view = match.view
        if view.phase is Phase.CHALLENGE:
            deed = "called a group fight" if view.terms.is_group else "made a challenge"
            return Card(f"{bold(view.figures[0].stats.name)} {deed}.", colour=Colour.PAST)
        if view.phase is Phase.BETTING:
            return Card(odds(view) or "Nobody bet.", colour=Colour.PAST)
        if view.is_introducing:
            text, faces = introductions(match)
            text = paragraphs(text, "" if view.occasion else odds(view))
            return Card(text, lobby.headline(view), Colour.PAST, dice_proof(match), thumbnails=faces)
        return Card(f"{narrate(view)}\n{score(view)}" if view.story else "The fight is on.", colour=Colour.PAST)


def _round(match: Snapshot[FightView], deadline: str) -> Card:
    view, first = match.view, match.view.is_introducing
    call = f"**Round {view.round}** · {ranges(view)}\n-# Choose in secret. Ends {deadline}."
    text, faces = introductions(match) if first else (paragraphs(narrate(view), health(view)), [])
    # Someone who is watching the fight needs no ping every minute.
    opening = view.round == 1 and not first
    away = [one for one in view.figures if one.can_move and (opening or one.lapses or view.terms.roleplay_pace)]
    pings = members_among([figure for figure in away if not figure.has_chosen])
    title = billing(view) if view.round == 1 else ""
    proof = dice_proof(match) if first else ""
    return Card(paragraphs(text, call), title, Colour.PLAY, proof, _moves(match), pings, thumbnails=faces)


def _moves(match: Snapshot[FightView]) -> list[list[Control]]:
    view = match.view
    members = [figure for figure in view.figures if not is_computer(figure.player)]
    steps = [MoveKind.RETREAT if view.ranges[0][1] is Range.MELEE else MoveKind.ADVANCE]
    if view.terms.is_group:
        steps = [MoveKind.ADVANCE, MoveKind.RETREAT]

    def move(kind: MoveKind, style: ButtonStyle = ButtonStyle.secondary) -> Control:
        return move_button(match, kind.replace("_", " ").capitalize(), kind, style)

    can_cast, has_specs = any(one.stats.spells for one in members), any(one.spec_count for one in members)
    return [
        [
            move(MoveKind.ATTACK, ButtonStyle.danger),
            button("Cast", control_id(match, "cast"), ButtonStyle.primary, enabled=can_cast),
            *(move(step, ButtonStyle.success) for step in steps),
        ],
        [
            button("Item", control_id(match, "item"), enabled=has_specs),
            move(MoveKind.PASS),
            button("Pose", control_id(match, "pose")),
            button("Status", control_id(match, "status")),
        ],
        [move(MoveKind.COUNT_MISSILES)] if view.terms.classic else [],
    ]
