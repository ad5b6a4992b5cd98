"""The live tracker of a fight. It is public, so it is drawn only from the players' view."""

from discord import ButtonStyle

from bot.tabletop.combat.rules.combatant import Fate, Intent
from bot.tabletop.combat.service import Tracker
from bot.tabletop.combat.view import CombatantView, CombatView
from bot.tabletop.rules.options import Order
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import MAX_CHOICES, Option, address, button, menu
from cogs.core.text import bold, paragraphs, plain
from cogs.tabletop.combat.lines import health, order_of_play, story_of

ROOM_FOR_THE_ORDER, ROOM_FOR_THE_STORY, ROOM_IN_A_KEEPSAKE = 1900, 1100, 3700


def tracker_card(tracker: Tracker) -> Card:
    view = tracker.view
    order = order_of_play(view, ROOM_FOR_THE_ORDER) or "Nobody is in it yet."
    text = paragraphs(order, story_of(view.story, ROOM_FOR_THE_STORY), _prompt(view))
    colour = Colour.PLAY if view.round else Colour.CALL
    return Card(text, _title(view), colour, rows=_rows(tracker), pings=view.awaited)


def final_card(view: CombatView) -> Card:
    """What the tracker is left as when its turn is over."""
    return Card(story_of(view.earlier, ROOM_IN_A_KEEPSAKE), colour=Colour.PAST)


def _title(view: CombatView) -> str:
    if not view.round:
        return "A fight is brewing"
    return f"Round {view.round}" + (
        f" · {plain(view.current.name)}" if view.current else " · declare" * view.is_declaring
    )


def _prompt(view: CombatView) -> str:
    if view.offer:
        attacker, defender, needed = view.offer
        return f"🛡️ {plain(attacker.name)} has hit. Will {bold(defender.name)} parry? It takes **{needed}** or more."
    if not view.round:
        return "-# The DM adds monsters with `/combat add`."
    return "-# Whoever declares nothing fights on. The DM resolves the round." if view.is_declaring else ""


def _rows(tracker: Tracker) -> list[list[Control]]:
    view, current = tracker.view, tracker.view.current

    def control(label: str, action: str, *arguments: object, style: ButtonStyle = ButtonStyle.secondary) -> Control:
        return button(label, _id(tracker, action, *arguments), style)

    always = [control("Undo", "undo"), button("Details", address("combat.details", tracker.combat_id, 0))]
    if view.offer:
        return [_parry_buttons(tracker), always]
    if not view.round:
        join = button("Join", address("combat.join", tracker.combat_id), ButtonStyle.success)
        return [[control("Begin", "next", style=ButtonStyle.primary), join], always]
    if view.is_declaring:
        return [*_declaring(tracker), [control("Resolve", "next", style=ButtonStyle.primary), *always]]
    deeds: list[Control] = []
    menus: list[list[Control]] = []
    if current and current.owes_death_save:
        deeds.append(control("Death save", "death_save", current.id, style=ButtonStyle.danger))
    if current and current.can_pick_up:
        deeds.append(control("Pick up", "pick_up", current.id))
    if current and current.can_attack and view.order is Order.INITIATIVE:
        menus = _attack_menus(tracker, current)
        if target := _obvious_target(view, current):
            deeds.append(control(f"Attack {target.name}", "attack", current.id, target.id, style=ButtonStyle.danger))
            deeds.append(control("… and next", "attack", current.id, target.id, "last", style=ButtonStyle.danger))
        if current.has_choice_of_weapon and not current.weapons:
            deeds.append(control("Weapon", "weapons", current.id))
    back = [control("Back", "back")] if view.order is Order.INITIATIVE else []
    return [*menus, deeds, [control("Next", "next", style=ButtonStyle.primary), *back, *always]]


def _id(tracker: Tracker, action: str, *arguments: object) -> str:
    return address(f"combat.{action}", tracker.combat_id, tracker.view.step, *arguments)


def _parry_buttons(tracker: Tracker) -> list[Control]:
    return [
        button("Parry", _id(tracker, "answer", 1), ButtonStyle.primary, emoji="🛡️"),
        button("Take the hit", _id(tracker, "answer", 0)),
    ]


def _obvious_target(view: CombatView, attacker: CombatantView) -> CombatantView | None:
    opponents = [one for one in view.combatants if one.fate is Fate.UP and one.friendly != attacker.friendly]
    return next((one for one in opponents if one.id == attacker.last_target), opponents[0] if opponents else None)


def _targets(candidates: list[CombatantView]) -> list[Option]:
    return [Option(str(one.id), one.name, health(one)) for one in candidates if one.fate is not Fate.DEAD]


def _target_menus(id_: str, targets: list[Option]) -> list[list[Control]]:
    return [
        [menu("Attack (more)…" if at else "Attack…", address(id_, at), targets[at:])]
        for at in range(0, len(targets), MAX_CHOICES)
    ]


def _attack_menus(tracker: Tracker, attacker: CombatantView) -> list[list[Control]]:
    opponents = _targets([one for one in tracker.view.combatants if one.friendly != attacker.friendly])
    button_is_enough = len(opponents) == 1 and _obvious_target(tracker.view, attacker)
    rows = [] if button_is_enough else _target_menus(_id(tracker, "attack_picked", attacker.id), opponents)
    if attacker.weapons[1:]:
        weapons = [Option(name, f"With: {name}", chosen=not place) for place, name in enumerate(attacker.weapons)]
        rows.insert(0, [menu("Weapon", _id(tracker, "wield", attacker.id), weapons)])
    return rows


def _declaring(tracker: Tracker) -> list[list[Control]]:
    """Each player's press is for their own character."""
    foes = _targets([one for one in tracker.view.combatants if not one.friendly])
    others = [
        button("Cast", _id(tracker, "declare", Intent.MAGIC)),
        button("Quick action", _id(tracker, "declare", Intent.QUICK)),
        button("Weapon", _id(tracker, "weapons")),
    ]
    if any(one.owes_death_save for one in tracker.view.combatants):
        others.append(button("Death save", _id(tracker, "death_save", 0), ButtonStyle.danger))
    return [*_target_menus(_id(tracker, "declare_picked"), foes), others]
