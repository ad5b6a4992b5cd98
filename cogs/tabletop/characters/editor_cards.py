"""The forms and answers of /character create, edit, export and import."""

import re
from dataclasses import replace

import discord
from discord import ButtonStyle

from bot.core import names
from bot.core.errors import Refusal
from bot.tabletop.characters.files import exported
from bot.tabletop.characters.rules import Change
from bot.tabletop.characters.service import NameTaken, Saved
from bot.tabletop.rules.sheet import Character, Sheet
from bot.tabletop.systems.registry import profile_of
from cogs.core.cards import Card
from cogs.core.controls import address, button, confirmation, form
from cogs.core.text import at_most, bold, clip, counted, listed, paragraphs, plain
from cogs.tabletop.characters.systems import sheet_of

SUBMIT = "character-block"
FIX = "character-fix"
OVERWRITE = "character-replace"
MAX_FORM_LENGTH = 4000
_EXAMPLE = "Brom, level 3\nSTR 16 DEX 12 CON 14\nHP 28; AC 16\nLongsword +5 1d8+3 slashing\nslots 4/2"


def block_form(text: str, *target: object) -> discord.ui.Modal:
    """`target` is empty for a new character, and else its id and the number of notes that are not shown."""
    label = "Change what you like" if target else "Paste a stat block, or type your notes"
    title = "Edit a character" if target else "Create a character"
    return form(
        title, address(SUBMIT, *target), label, shortest=1, longest=MAX_FORM_LENGTH, value=text, example=_EXAMPLE
    )


def refused(refusal: Refusal, digest: str, *target: object) -> Card:
    """A form closes for good when it is sent, so the button brings back what was typed."""
    return Card(plain(str(refusal)), rows=[[button("Fix it", address(FIX, digest, *target), ButtonStyle.primary)]])


def saved(outcome: Saved, player: discord.abc.User, headline: str) -> Card:
    card = sheet_of(outcome.character, player)
    report = f"✅ {headline} `/character sheet` shows it to the channel.{_caveats(outcome)}"
    return replace(card, text=paragraphs(report, card.text))


def overwrite_question(taken: NameTaken) -> Card:
    old, new = taken.old, taken.reading
    return confirmation(
        f"You already have {bold(old.name)}. Replace that sheet for good?\n"
        f"Now: {_outline(old.sheet)}\nNew: {_outline(new.sheet)}{_caveats(Saved(old, new.unread, new.unstated))}",
        "Replace",
        address(OVERWRITE, old.id, taken.version, taken.digest),
    )


def adjusted(character: Character, changes: list[Change]) -> Card:
    told = ", ".join(f"{what} {before:,} → **{after:,}**" for what, before, after in changes)
    return Card(f"{bold(character.name)}: {told}")


def export(character: Character) -> Card:
    stem = "-".join(re.findall(r"[a-z0-9]+", names.key("-".join(character.name.split())))) or "character"
    return Card(
        f"Here is {bold(character.name)}. `/character import` takes this file, in any server.",
        file=(f"{stem}.json", exported(character.name, character.sheet)),
    )


def _caveats(outcome: Saved) -> str:
    lines = [""]
    if outcome.unstated:
        which = "the scores" if len(outcome.unstated) == 6 else listed([each.name for each in outcome.unstated])
        lines.append(f"I took 10 for {which}.")
    if outcome.unread:
        quotes = at_most(3, [f"“{plain(clip(note, 30))}”" for note in outcome.unread])
        lines.append(f"I kept {counted(len(outcome.unread), 'part')} as **notes**: {listed(quotes)}.")
    return "\n".join(lines)


def _outline(sheet: Sheet) -> str:
    profile = profile_of(sheet)
    return f"level {profile.level}, {profile.max_hp} HP, {sheet.xp:,} xp, {sheet.gold:,} gold"
