"""The private side of a fight: all that the viewer may know, and the choice of a weapon."""

from discord import ButtonStyle

from bot.core.paging import paginate
from bot.tabletop.combat.service import Tracker
from bot.tabletop.combat.view import CombatantView, CombatView
from bot.tabletop.rules.profile import Attack
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, address, button, menu
from cogs.core.pages import page_label, pager
from cogs.core.text import at_most, bold, clip, paragraphs, plain, signed
from cogs.tabletop.combat.lines import health, initiative_of, story_of

MAX_ENTRY_LENGTH, ROOM_FOR_THE_STORY = 280, 900
MAX_WEAPON_BUTTONS = 5


def details_card(tracker: Tracker, number: int) -> Card:
    view, page = tracker.view, paginate(tracker.view.combatants, number)
    entries = (
        "\n".join(clip(_entry(view, one), MAX_ENTRY_LENGTH) for one in page.items) or "Nobody is in the fight yet."
    )
    text = paragraphs(entries, story_of(view.story or view.earlier, ROOM_FOR_THE_STORY))
    return Card(
        text, "The fight in detail", Colour.INFO, page_label(page), [pager(page, "combat.details", tracker.combat_id)]
    )


def attack_text(attack: Attack) -> str:
    return f"{attack.name} {signed(attack.bonus)}, {attack.damage} {attack.damage_type}".rstrip()


def weapons_card(tracker: Tracker, own: CombatantView) -> Card:
    arguments = tracker.combat_id, tracker.view.step, own.id
    rows = [
        _weapon_controls(own.weapons, *arguments),
        [button("Pick up", address("combat.pick_up", *arguments), ButtonStyle.primary)] if own.can_pick_up else [],
    ]
    return Card(f"What does {bold(own.name)} fight with?" if any(rows) else "You have no weapon.", rows=rows)


def _weapon_controls(weapons: list[str], *arguments: int) -> list[Control]:
    """The first is in hand. A button takes one tap where a menu takes two."""
    if len(weapons) > MAX_WEAPON_BUTTONS:
        options = [Option(name, name, chosen=not place) for place, name in enumerate(weapons)]
        return [menu("Weapon", address("combat.wield", *arguments), options)]
    return [
        button(name, address("combat.wield", *arguments, name), ButtonStyle.secondary if place else ButtonStyle.success)
        for place, name in enumerate(weapons)
    ]


def _entry(view: CombatView, one: CombatantView) -> str:
    notes = [f"→ {one.declared}", *one.notes] if one.declared else list(one.notes)
    if one.stats:
        notes += [f"defense {one.stats.defense}", *at_most(2, list(map(attack_text, one.stats.attacks)))]
        notes += [f"{affinity} to {damage_type}" for damage_type, affinity in one.stats.affinities.items()]
    head = f"{initiative_of(view, one)}{bold(one.name)} · {health(one) or 'unhurt'}"
    return head + (f"\n-# {plain(' · '.join(notes))}" if notes else "")
