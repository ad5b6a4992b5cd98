"""The public board of a wheel, and the report of its spin."""

from discord import ButtonStyle

from bot.core.paging import PAGE_SIZE
from bot.games.wheel.rules.state import Ending, Tally
from bot.matches.presenter import Snapshot
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, address, button, menu
from cogs.core.text import at_most, bar, bold, countdown, counted, mention, paragraphs, plain
from cogs.games.wheel.pledges import SHOW_PLEDGES
from cogs.games.wheel.wording import ONLY_A_TALLY, numbered, sum_of, title_of, written
from cogs.matches.archive import export_button, verify_button
from cogs.matches.play import control_id, dice_proof

Game = Snapshot[Tally]


class WheelRenderer:
    def board(self, match: Game) -> Card:
        tally = match.view
        if match.deadline is not None:
            return _open(match, countdown(match.deadline))
        if tally.came_up is not None:
            return _report(match, tally.came_up)
        how = "was called off" if tally.ending is Ending.CALLED_OFF else "has closed without a spin"
        return Card(f"{bold(title_of(tally))} {how}. Nothing is owed.", colour=Colour.PAST)

    def final_card(self, match: Game) -> Card:
        """It keeps the seal beside the forfeits' numbers, which is what a spin is checked against."""
        tally = match.view
        forfeits = " · ".join(numbered(forfeit, tally) for forfeit in range(len(tally.forfeits)))
        return Card(f"{bold(title_of(tally))} goes on below.\n-# {forfeits}", "", Colour.PAST, dice_proof(match))


def _open(match: Game, deadline: str) -> Card:
    tally = match.view
    indices = range(len(tally.forfeits))
    progress = f"{bar(tally.total, tally.minimum)} {bold(written(tally.total, tally))} pledged"
    if tally.total < tally.minimum:
        progress += f"\nThe spin needs {plain(written(tally.minimum, tally))} in all."
    small_print = (
        f"Only the pledges on the forfeit that comes up are owed. {ONLY_A_TALLY}\n"
        f"-# Set up by {plain(tally.organiser.name)}. Closes {deadline}. `/wheel` brings this board back."
    )
    text = paragraphs(
        "\n".join(f"{numbered(forfeit, tally)}{_backing(tally, forfeit)}" for forfeit in indices),
        f"{progress}\n{_call(tally)}",
        small_print,
    )
    options = [Option(str(forfeit), f"{forfeit + 1}. {tally.forfeits[forfeit]}") for forfeit in indices]
    rows = [
        [menu("Pledge, or change a pledge", control_id(match, "pick"), options)],
        _volunteer_buttons(match),
        [
            button("Pledges", address(SHOW_PLEDGES, match.ref.id, 0)),
            button("Call off", control_id(match, "ask", "call_off")),
        ],
    ]
    colour = Colour.GOOD if tally.can_spin else Colour.CALL
    return Card(text, f"🎡 {plain(title_of(tally))}", colour, dice_proof(match), rows, _pings(tally))


def _backing(tally: Tally, forfeit: int) -> str:
    pledges = tally.on(forfeit)
    return f" · {bold(sum_of(pledges, tally))}" if pledges else ""


def _call(tally: Tally) -> str:
    if tally.volunteer:
        return f"{bold(tally.volunteer.name)} " + ("may spin now." if tally.can_spin else "has volunteered to spin.")
    return f"{mention(tally.invited)} is asked to volunteer." if tally.invited else "The wheel needs a volunteer."


def _pings(tally: Tally) -> list[int]:
    """Not on a board that is merely brought back, which anyone can do."""
    if tally.volunteer:
        return [tally.volunteer.id] if tally.can_spin and tally.page == tally.calling_page else []
    return [tally.invited] if tally.invited and tally.page == 1 else []


def _volunteer_buttons(match: Game) -> list[Control]:
    if not match.view.volunteer:
        return [button("Volunteer", control_id(match, "volunteer"), ButtonStyle.success, emoji="🙋")]
    spin = button(
        "Spin", control_id(match, "ask", "spin"), ButtonStyle.primary, emoji="🎡", enabled=match.view.can_spin
    )
    return [spin, button("Step down", control_id(match, "ask", "step_down"))]


def _report(match: Game, came_up: int) -> Card:
    tally, owed = match.view, match.view.on(came_up)
    assert tally.volunteer
    spin = f"{bold(tally.volunteer.name)} spins **{came_up + 1}** of {len(tally.forfeits)}:"
    lines = at_most(PAGE_SIZE, [f"{bold(one.member.name)} · {plain(written(one.amount, tally))}" for one in owed])
    heading = f"{bold(sum_of(owed, tally))} is owed, from {counted(len(owed), 'pledge')}:"
    text = paragraphs(
        f"{spin}\n## {plain(tally.forfeits[came_up])}",
        "\n".join([heading, *lines]) if owed else "Nobody pledged on it, so nothing is owed.",
        f"Pledges on the other forfeits are not owed. {ONLY_A_TALLY}",
    )
    everyone = [button("Who owes what", address(SHOW_PLEDGES, match.ref.id, 0))] if len(owed) > PAGE_SIZE else []
    rows = [everyone, [verify_button(match.ref), export_button(match.ref)]]
    return Card(text, f"🎡 {plain(title_of(tally))}", Colour.DONE, dice_proof(match), rows)
