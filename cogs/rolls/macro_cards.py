"""What /macro says."""

from itertools import groupby

from bot.core.paging import paginate
from bot.rolls.macros.rules import Macro, Scope
from bot.rolls.macros.service import NameInUse, Saved
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, confirmation
from cogs.core.pages import page_label, pager
from cogs.core.text import bold, clip, paragraphs, plain

REPLACE = "macro.replace"
DELETE = "macro.delete"
PAGE = "macro.page"

_MAX_LISTED_LENGTH = 300  # So that a full page fits in one message.
_WHOSE = {Scope.PERSONAL: "your", Scope.SERVER: "the server's"}
_HEADINGS = {Scope.PERSONAL: "Yours, wherever you roll", Scope.SERVER: "This server's"}
_WHO_CAN_ROLL = {Scope.PERSONAL: "You can roll it anywhere", Scope.SERVER: "Everyone in this server can roll it"}
_SHADOWING_NOTES = {
    Scope.PERSONAL: "Your personal macro of that name comes first when you roll.",
    Scope.SERVER: "For you, it takes the place of the server's macro of that name.",
}


def saved(outcome: Saved) -> Card:
    macro, same_name = outcome
    # A name holds no backtick, so it is safe in code.
    usage = f"{_WHO_CAN_ROLL[macro.scope]}:\n`/roll {macro.name}`"
    if same_name:
        usage += f"\n-# {_SHADOWING_NOTES[same_name.scope]}"
    return Card(paragraphs(_quoted(macro.expression), usage), f"Saved {plain(macro.name)}", Colour.GOOD)


def replace_question(clash: NameInUse, button_id: str) -> Card:
    old, wanted = clash
    return confirmation(
        f"Replace {_named(old)}?\n{_quoted(old.expression)}\n\nIt would become:\n{_quoted(wanted.expression)}",
        "Replace",
        button_id,
    )


def delete_question(macro: Macro) -> Card:
    return confirmation(
        f"Delete {_named(macro)}?\n{_quoted(macro.expression)}", "Delete", address(DELETE, macro.scope, macro.id)
    )


def deleted(macro: Macro) -> Card:
    return Card(f"Deleted {_named(macro)}. It was:\n{_quoted(macro.expression)}")


def listing(macros: list[Macro], number: int) -> Card:
    if not macros:
        return Card("There are no macros yet. Try `/macro save` with the name `sword` and `1d20+5 hit; 1d8+3 damage`.")
    page = paginate(macros, number)
    own = {macro.name_key for macro in macros if macro.scope is Scope.PERSONAL}
    sections = [
        "\n".join([f"-# {_HEADINGS[scope]}", *(_entry(macro, own) for macro in group)])
        for scope, group in groupby(page.items, lambda macro: macro.scope)
    ]
    return Card(paragraphs(*sections), "Macros", Colour.INFO, page_label(page), rows=[pager(page, PAGE)])


def _entry(macro: Macro, own: set[str]) -> str:
    hidden = " (yours comes first)" if macro.scope is Scope.SERVER and macro.name_key in own else ""
    return f"{bold(macro.name)}{hidden}\n{clip(plain(macro.expression), _MAX_LISTED_LENGTH)}"


def _named(macro: Macro) -> str:
    return f"{_WHOSE[macro.scope]} macro {bold(macro.name)}"


def _quoted(expression: str) -> str:
    return f"> {plain(expression)}"
