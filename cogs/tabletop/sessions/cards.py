"""A session's party card, the cards for joining it, and its options."""

from discord import ButtonStyle

from bot.tabletop.checks.service import NotSeated
from bot.tabletop.rules.abilities import Species
from bot.tabletop.rules.options import SETTINGS, TOPICS, Setting
from bot.tabletop.rules.sheet import Character
from bot.tabletop.sessions.models import Session
from bot.tabletop.sessions.service import NoCharacter, Resumed, Seated, SessionParty
from bot.tabletop.systems.registry import can_level_up, profile_of
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, address, button, menu
from cogs.core.text import ago, bar, bold, clip, mention, paragraphs, plain

JOIN = "session.join"
SWITCH = "session.switch"
MAKE = "session.make"
NAMED = "session.named"
RESUME = "session.resume"
OPTIONS = "session.options"
SET_OPTION = "session.set"
NO_CARD = 0
_EQUIPMENT = ("intelligence_on_spell_dice", "add_equipment_dice", "gold_score")


def party(table: SessionParty) -> Card:
    session = table.session
    state = f" · paused {ago(session.paused_at)}" if session.paused_at else ""
    roster = _roster(table) or "Nobody has joined yet."
    return Card(
        paragraphs(f"DM {mention(session.dm_id)}{state}", roster),
        plain(session.title),
        Colour.PAST if session.paused_at else Colour.CALL,
        rows=[_controls(session)],
    )


def paused(session: Session, note: str) -> Card:
    return Card(
        paragraphs(plain(note), "All is kept for as long as you like."),
        f"{plain(session.title)} is paused",
        Colour.PAST,
        rows=[[_resume_button(session)]],
    )


def resumed(outcome: Resumed) -> Card:
    session, seated = outcome.table
    events = "\n".join(f"- {plain(clip(event, 120))}" for event in outcome.last_events)
    text = paragraphs(
        f"DM {mention(session.dm_id)} · paused {ago(outcome.paused_at)}\n{plain(outcome.note)}".strip(),
        events and f"**Where you left off**\n{events}",
        _roster(outcome.table),
    )
    rows = [[button("Join", address(JOIN, session.id, "aside"), ButtonStyle.primary)]]
    return Card(text, f"{plain(session.title)} goes on", Colour.CALL, rows=rows, pings=list(seated))


def joined(member_id: int, character: Character) -> Card:
    return Card(f"{mention(member_id)} joins as {bold(character.name)}.")


def seat(seated: Seated, card_id: int) -> Card:
    """`card_id` is the message to redraw if the player brings someone else."""
    text = f"You are playing {bold(seated.character.name)}."
    if len(seated.owned) == 1:
        return Card(text, footer="/session leave gives up your seat.", colour=Colour.INFO)
    options = [Option(str(one.id), one.name) for one in seated.owned if one.id != seated.character.id]
    switch = menu("Play someone else", address(SWITCH, seated.table.session.id, card_id), options)
    return Card(text, rows=[[switch]])


def no_character(refusal: NoCharacter, card_id: int = NO_CARD) -> Card:
    def make(label: str, species: str) -> Control:
        return button(label, address(MAKE, refusal.session_id, card_id, species))

    return Card(
        "You have no character here yet. Pick a kind and a name, and I will roll one and seat you.\n"
        "-# Have one already? `/character create` or `/character import`, then Join.",
        rows=[[make("Any d20 game", "")], [make(f"Tirae {species}", species) for species in Species]],
    )


def not_seated(refusal: NotSeated) -> Card:
    return Card(str(refusal), rows=[[button("Join", address(JOIN, refusal.session_id, "aside"), ButtonStyle.primary)]])


def _controls(session: Session) -> list[Control]:
    return [
        button("Join", address(JOIN, session.id, "card"), ButtonStyle.primary),
        button("Table options", address(OPTIONS, session.id)),
        *([_resume_button(session)] if session.paused_at else []),
    ]


def _resume_button(session: Session) -> Control:
    return button("Resume", address(RESUME, session.id), ButtonStyle.success)


def _roster(table: SessionParty) -> str:
    return "\n".join(_roster_entry(member, character) for member, character in table.party.items())


def _roster_entry(member_id: int, character: Character) -> str:
    sheet, profile = character.sheet, profile_of(character.sheet)
    hp = profile.max_hp - sheet.wounds
    return (
        f"{bold(character.name)} {mention(member_id)}\n"
        f"{bar(hp, max(profile.max_hp, 1))} {hp}/{profile.max_hp} hp\n"
        f"-# Level {profile.level} · defense {profile.defense}\n"
        f"-# {sheet.xp:,} xp · {sheet.gold:,} gold{' · can level up' if can_level_up(sheet) else ''}"
    )


def options(session: Session, viewer_id: int) -> Card:
    current = [setting for setting in SETTINGS if setting.is_active_in(session.options)]
    text = paragraphs(
        "\n".join(_setting_line(setting) for setting in current if setting.field not in _EQUIPMENT),
        "\n".join(_setting_line(setting) for setting in current if setting.field in _EQUIPMENT),
    )
    if viewer_id != session.dm_id:
        return Card(text, "Table options", Colour.INFO, footer="Only the DM can change these.")

    def changes(placeholder: str, *, equipment: bool) -> list[Control]:
        offered = [one for one in SETTINGS if one not in current and (one.field in _EQUIPMENT) == equipment]
        choices = [Option(one.key, one.label, one.meaning) for one in offered]
        return [menu(placeholder, address(SET_OPTION, session.id, "equipment" if equipment else "combat"), choices)]

    rows = [changes("Change combat", equipment=False), changes("Change starting equipment", equipment=True)]
    return Card(text, "Table options", Colour.INFO, rows=rows)


def _setting_line(setting: Setting) -> str:
    return f"{TOPICS[setting.field]}: **{setting.words}**\n-# {setting.meaning}"
