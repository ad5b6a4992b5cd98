"""The lists of a fight in words: who is in it, and what has happened."""

from itertools import groupby

from bot.tabletop.combat.narration import Narration
from bot.tabletop.combat.rules.combatant import Fate
from bot.tabletop.combat.view import CombatantView, CombatView
from bot.tabletop.rules.options import Order
from cogs.core.text import at_most, bold, plain

NOTES_SHOWN, FALLEN_SHOWN = 4, 3
_FATES = {Fate.STABLE: "unconscious", Fate.BLEEDING: "bleeding", Fate.DEAD: "dead"}


def order_of_play(view: CombatView, room: int) -> str:
    """Monsters that are alike share a line, and the fallen a footnote. If that is too long, it starts at the turn."""
    fallen = [
        one for one in view.combatants if one.fate is Fate.DEAD and one.player is None and one is not view.current
    ]
    listed = [one for one in view.combatants if one not in fallen]
    alike: dict[object, list[CombatantView]] = {}
    for one in listed:
        alike.setdefault(_likeness(view, one), []).append(one)
    runs = list(alike.values())
    lines = [_line(view, run) for run in runs]
    kinds = [plain(_joint_name(list(run))) for _, run in groupby(fallen, lambda one: one.kind)]
    footnote = [f"-# 💀 {' · '.join(at_most(FALLEN_SHOWN, kinds))}"] if fallen else []
    if sum(len(line) + 1 for line in lines + footnote) > room:
        turn = next((place for place, run in enumerate(runs) if view.current in run), 0)
        lines = within(room - 60, lines[turn:] + lines[:turn])
        footnote = [f"-# … and {len(runs) - len(lines)} more lines. **Details** has all."]
    return "\n".join(lines + footnote)


def story_of(deeds: list[Narration], room: int) -> str:
    """The dice give way first, and then the oldest deeds."""
    lines = [f"{deed.sign} {plain(deed.text)}" + (deed.details and f"\n-# {plain(deed.details)}") for deed in deeds]
    if sum(len(line) + 1 for line in lines) > room:
        bare = within(room - 60, [line.partition("\n")[0] for line in reversed(lines)])[::-1]
        lines = [
            f"-# {'Earlier deeds and all' if len(bare) < len(lines) else 'The'} dice are in the session's log.",
            *bare,
        ]
    return "\n".join(lines)


def within(room: int, lines: list[str]) -> list[str]:
    taken: list[str] = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        taken.append(line)
    return taken


def health(one: CombatantView) -> str:
    stats = one.stats
    if one.fate is Fate.DYING:
        successes, failures = one.death_saves
        return f"dying {'✅' * successes}{'❌' * failures}".rstrip()
    if one.fate is not Fate.UP:
        return _FATES[one.fate] + (f" at −{-stats.hp}" if stats and stats.hp < 0 else "")
    if stats is None:
        return one.health
    return f"{stats.hp}/{stats.max_hp}" + (f" +{stats.temp_hp}" if stats.temp_hp else "")


def initiative_of(view: CombatView, one: CombatantView) -> str:
    return f"`{one.initiative:>2}` " if view.order is Order.INITIATIVE else ""


def _likeness(view: CombatView, one: CombatantView) -> object:
    alone = one.player is not None or one is view.current
    return one.id if alone else (one.kind, one.friendly, one.initiative, health(one), *_notes(view, one))


def _notes(view: CombatView, one: CombatantView) -> list[str]:
    declared = [f"→ {one.declared}"] if one.declared and (view.is_declaring or one.player) else []
    return declared + at_most(NOTES_SHOWN, one.notes)


def _line(view: CombatView, run: list[CombatantView]) -> str:
    one = run[0]
    place = initiative_of(view, one)
    name = bold(one.name) if one.player or one is view.current else plain(_joint_name(run))
    notes = _notes(view, one)
    head = " · ".join(filter(None, [f"{place}{'▶ ' if one is view.current else ''}{name}", health(one)]))
    return head + (f"\n-# {plain(' · '.join(notes))}" if notes else "")


def _joint_name(run: list[CombatantView]) -> str:
    """Such as "Goblin 1–3, 5"."""
    numbers = [one.name.removeprefix(one.kind).strip() or "1" for one in run]
    if not run[1:] or not all(map(str.isdecimal, numbers)):
        return ", ".join(one.name for one in run)
    spans = [[n for _, n in span] for _, span in groupby(enumerate(map(int, numbers)), lambda pair: pair[1] - pair[0])]
    return f"{run[0].kind} " + ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans)
