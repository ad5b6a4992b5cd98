"""The private cards of a wheel: who pledged what, and the questions asked before a step that cannot be undone."""

from bot.core.paging import paginate
from bot.games.wheel.rules.state import Action, Pledge, Tally
from bot.matches.presenter import Snapshot
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, button, confirmation, menu
from cogs.core.pages import page_label, pager
from cogs.core.text import bold, counted, paragraphs, plain
from cogs.games.wheel.wording import ONLY_A_TALLY, numbered, sum_of, written
from cogs.matches.play import control_id

SHOW_PLEDGES = "wheel.pledges"

Game = Snapshot[Tally]


def own_card(match: Game, member_id: int, forfeit: int) -> Card:
    """The receipt for a pledge on that forfeit."""
    tally, own = match.view, match.view.by(member_id)
    if not own:
        return Card("You have no pledge on this wheel now.")
    lines = [f"{numbered(one.forfeit, tally)} · {bold(written(one.amount, tally))}" for one in own]
    advice = "-# You owe one only if its forfeit comes up."
    row = [button(f"Change no. {forfeit + 1}", control_id(match, "amount", forfeit)), *_withdraw_row(match, member_id)]
    return Card("\n".join([*lines, advice]), "Your pledges", Colour.GOOD, rows=[row])


def pledges_card(match: Game, member_id: int, number: int, *, moderates: bool) -> Card:
    """Every pledge, the member's own first. After the spin, only those that are owed."""
    tally = match.view
    if tally.ending and tally.came_up is None:
        return Card("This wheel closed without a spin, so nothing is owed.")
    forfeits = range(len(tally.forfeits)) if tally.came_up is None else [tally.came_up]
    pledges = [pledge for forfeit in forfeits for pledge in tally.on(forfeit)]
    page = paginate(sorted(pledges, key=lambda one: one.member.id != member_id), number)
    text = "\n".join(_entry(pledge, tally) for pledge in page.items) or "There are none."
    rows = [pager(page, SHOW_PLEDGES, match.ref.id)]
    if tally.ending is None:
        rows.append(_withdraw_row(match, member_id))
        others = {one.member.id: one.member.name for one in page.items if one.member.id != member_id}
        if others and tally.is_run_by(member_id, moderates=moderates):
            options = [Option(str(id_), name) for id_, name in others.items()]
            rows.append([menu("Strike a member's pledges", control_id(match, "strike"), options)])
    title = "Pledges" if tally.came_up is None else "Who owes what"
    return Card(paragraphs(text, f"-# {ONLY_A_TALLY}"), title, Colour.INFO, page_label(page), rows)


def question_card(match: Game, action: Action) -> Card:
    """For an action that the rules allow."""
    tally = match.view
    match action.type:
        case "spin":
            pledged = bold(written(tally.total, tally))
            question, label = f"Spin now, with {pledged} pledged? There is one spin, and it ends the pledging.", "spin"
        case "step_down":
            assert tally.volunteer
            name = bold(tally.volunteer.name)
            question, label = f"The volunteer is {name}. Free that place? The pledges stay.", "free it"
        case "withdraw":
            question, label = f"Withdraw your {_count(tally.by(action.member.id), tally)}?", "withdraw"
        case "strike":
            struck = tally.by(action.target)
            question, label = f"Strike the {_count(struck, tally)} by {bold(struck[0].member.name)}?", "strike"
        case _:
            question, label = "Call off this wheel? All its pledges go, and it cannot be opened again.", "call it off"
    return confirmation(question, f"Yes, {label}", control_id(match, "do", action.type, action.target))


def _entry(pledge: Pledge, tally: Tally) -> str:
    entry = f"{bold(pledge.member.name)} · {plain(written(pledge.amount, tally))}"
    return f"{entry}\n-# {numbered(pledge.forfeit, tally)}" if tally.came_up is None else entry


def _count(pledges: list[Pledge], tally: Tally) -> str:
    return f"{counted(len(pledges), 'pledge')} ({plain(sum_of(pledges, tally))})"


def _withdraw_row(match: Game, member_id: int) -> list[Control]:
    return [button("Withdraw mine", control_id(match, "ask", "withdraw"))] if match.view.by(member_id) else []
