"""The table's options, which anyone may read and the DM may change."""

from bot.tabletop.rules.options import SETTINGS, TOPICS, Setting
from bot.tabletop.sessions.models import Session
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, address, menu
from cogs.core.text import paragraphs

SET = "session.set"
_EQUIPMENT = ("intelligence_on_spell_dice", "add_equipment_dice", "gold_score")


def options(session: Session, viewer_id: int) -> Card:
    held = [setting for setting in SETTINGS if setting.holds_in(session.options)]
    text = paragraphs(
        "\n".join(_line(setting) for setting in held if setting.field not in _EQUIPMENT),
        "\n".join(_line(setting) for setting in held if setting.field in _EQUIPMENT),
    )
    if viewer_id != session.dm_id:
        return Card(text, "Table options", Colour.INFO, footer="Only the DM can change these.")

    def changes(placeholder: str, *, equipment: bool) -> list[Control]:
        offered = [one for one in SETTINGS if one not in held and (one.field in _EQUIPMENT) == equipment]
        choices = [Option(one.key, one.label, one.meaning) for one in offered]
        return [menu(placeholder, address(SET, session.id, "equipment" if equipment else "combat"), choices)]

    rows = [changes("Change combat", equipment=False), changes("Change starting equipment", equipment=True)]
    return Card(text, "Table options", Colour.INFO, rows=rows)


def _line(setting: Setting) -> str:
    return f"{TOPICS[setting.field]}: **{setting.words}**\n-# {setting.meaning}"
