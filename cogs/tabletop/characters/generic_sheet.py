"""How a generic character's sheet looks, and the controls that its owner has on it."""

from dataclasses import replace

from discord import ButtonStyle

from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.profile import Attack, Profile, Reach
from bot.tabletop.rules.sheet import Block, Character, Counter, Sheet
from bot.tabletop.systems.generic.numbers import proficiency_of
from bot.tabletop.systems.generic.writer import write_block
from bot.tabletop.systems.registry import profile_of
from cogs.core.cards import Card, Control
from cogs.core.controls import Option, address, button, menu
from cogs.core.text import bar, bold, paragraphs, plain, signed
from cogs.tabletop.characters.provenance import provenance

EDIT = "character-edit"
COUNT = "character-count"
REST = "character-long-rest"
NOTES = "character-notes"

# It leaves room for a title, and for a few lines above the sheet.
_MAX_TEXT_LENGTH = 3000
_MAX_INLINE_NOTES_LENGTH = 300
_MAX_SPEND_BUTTONS = 5
_MAX_PIPS = 8


def sheet(character: Character, player: str) -> Card:
    block, profile = character.sheet.block or Block(), profile_of(character.sheet)
    notes = "\n".join(map(plain, block.notes))
    has_long_notes = len(notes) > _MAX_INLINE_NOTES_LENGTH
    text = paragraphs(
        _lines(
            f"Level {profile.level} · played by {plain(player)}",
            _vitals(character.sheet, profile),
            _scores(character.sheet, profile),
        ),
        _training(block, profile),
        _lines(*map(_attack, block.attacks)),
        _lines(*map(_counter, block.counters)),
        "" if has_long_notes else notes,
    )
    buttons = [button("Edit", address(EDIT, character.id))]
    if has_long_notes:
        buttons.append(button(f"Notes ({len(block.notes)})", address(NOTES, character.id)))
    if character.sheet.wounds or any(counter.left < counter.most for counter in block.counters):
        buttons.append(button("Long rest", address(REST, character.id)))
    card = Card(
        text,
        title=plain(character.name),
        footer="" if character.sheet.block else "Edit adds hit points, armor class, attacks and spell slots.",
        rows=[*_counter_rows(character.id, block.counters), buttons],
    )
    card = _whole(card, write_block(character.name, character.sheet))
    return replace(card, text=paragraphs(card.text, provenance(character)))


def notes(character: Character) -> Card:
    lines = (character.sheet.block or Block()).notes
    card = Card("\n".join(map(plain, lines)) or "There are none now.", title=f"Notes on {plain(character.name)}")
    return _whole(card, "\n".join(lines))


def _whole(card: Card, in_full: str) -> Card:
    """A card that is too long ends at a line, and carries the full text as a file."""
    if len(card.text) <= _MAX_TEXT_LENGTH:
        return card
    start = card.text[:_MAX_TEXT_LENGTH].rpartition("\n")[0]
    return replace(card, text=f"{start}\n…", footer="The file has it all.", file=("sheet.txt", in_full.encode()))


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _vitals(sheet: Sheet, profile: Profile) -> str:
    hp = profile.max_hp - sheet.wounds
    return _lines(
        f"{bar(hp, profile.max_hp)} **{hp}**/{profile.max_hp} HP",
        f"AC **{profile.defense}** · initiative **{signed(profile.initiative)}**",
        f"{sheet.xp:,} xp · {sheet.gold:,} gold" if sheet.xp or sheet.gold else "",
    )


def _scores(sheet: Sheet, profile: Profile) -> str:
    """In code, whose even spacing lines up two columns."""
    cells = [f"**`{each.name} {sheet.scores[each]:2} ({profile.modifiers[each]:+})`**" for each in Ability]
    return _lines(*(f"{left} {right}" for left, right in zip(cells[::2], cells[1::2], strict=True)))


def _training(block: Block, profile: Profile) -> str:
    lists = {
        "Proficiency": [signed(proficiency_of(block))] if profile.saves or profile.skills else [],
        "Saves": [f"{name.upper()} {signed(bonus)}" for name, bonus in profile.saves.items()],
        "Skills": [f"{plain(name.capitalize())} {signed(bonus)}" for name, bonus in profile.skills.items()],
        "Resists": list(profile.resists),
        "Immune to": list(profile.immune),
        "Vulnerable to": list(profile.vulnerable),
    }
    return _lines(*(f"**{label}** {', '.join(items)}" for label, items in lists.items() if items))


def _attack(attack: Attack) -> str:
    details = [
        f"{bold(attack.name)} {signed(attack.bonus)}",
        f"`{attack.damage.replace(' ', '')}` {attack.damage_type}".rstrip(),
        "" if attack.reach is Reach.MELEE else attack.reach,
        "" if attack.speed is None else f"speed {attack.speed}",
    ]
    return " · ".join(filter(None, details))


def _counter(counter: Counter) -> str:
    pips = "●" * counter.left + "○" * (counter.most - counter.left) + " " if counter.most <= _MAX_PIPS else ""
    return f"{bold(counter.name)} {pips}{counter.left}/{counter.most}"


def _counter_rows(character_id: int, counters: tuple[Counter, ...]) -> list[list[Control]]:
    """A control carries the count that it was drawn with, so that a double tap spends one."""

    def options(step: int) -> list[Option]:
        return [
            Option(f"{each.name}:{each.left}:{each.left + step}", each.name, f"{each.left} of {each.most} left")
            for each in counters
            if 0 <= each.left + step <= each.most
        ]

    def menu_row(verb: str, step: int) -> list[Control]:
        return [menu(f"{verb} one…", address(COUNT, character_id, verb), options(step))] if options(step) else []

    spend = [
        button(
            f"Use {each.name.removesuffix('s') if each.name.endswith(' slots') else each.name}",
            address(COUNT, character_id, each.name, each.left, each.left - 1),
            ButtonStyle.primary,
            enabled=each.left > 0,
        )
        for each in counters
    ]
    return [spend if len(spend) <= _MAX_SPEND_BUTTONS else menu_row("Spend", -1), menu_row("Restore", 1)]
