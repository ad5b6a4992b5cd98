"""How a fighter looks between fights."""

import json

from discord import ButtonStyle

from bot.arena.fighters.rules import Fighter
from bot.arena.ledger.rules import LedgerLine
from bot.arena.rules.fighter import Stats, missiles_left, stats_of
from bot.arena.rules.gear import fit_to_rules
from bot.arena.rules.ruleset import FULL_MIGHT, Ruleset
from bot.core.paging import Page
from cogs.arena.duels.entrances import portrait
from cogs.arena.fighters.belongings import purse_text, quiver_note, specs_text
from cogs.arena.fighters.ledger import ledger_card
from cogs.arena.routes import IMPROVE, fight_now_button
from cogs.arena.rulesets.describe import SCORE_LEGEND, melee_text, missile_text, standing_text, stat_lines
from cogs.arena.shop.controls import front_button
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button
from cogs.core.pages import pager
from cogs.core.text import bold, counted, paragraphs, plain

EXPORT_FORMAT = 1


def _stats(rules: Ruleset, fighter: Fighter) -> Stats:
    return stats_of(rules, fighter.name, fit_to_rules(rules, fighter.build), fighter.rank_points)


def _record(fighter: Fighter) -> str:
    return f"{fighter.wins} won, {fighter.losses} lost, {fighter.draws} drawn"


def sheet(
    rules: Ruleset, fighter: Fighter, face: bytes = b"", *, secrets: bool, guild: str = "", titled: bool = False
) -> Card:
    """Only with `secrets` are the items named."""
    build, stats = fit_to_rules(rules, fighter.build), _stats(rules, fighter)
    kit = [f"Spells: {plain(', '.join(rules.spells[key].name for key in stats.spells))}"] if stats.spells else []
    if stats.powers:
        kit.append(f"Powers: {specs_text(rules, stats.powers)}")
    items = specs_text(rules, build.specs) if secrets else len(build.specs)
    kit.append(f"Items packed: {items or 'none'}")
    if secrets and (note := quiver_note(rules, build)):
        kit.append(note)
    progress = f"**{counted(fighter.rank_points, 'rank point')}**"
    if ahead := rules.ranks[rules.rank(fighter.rank_points) + 1 :]:
        progress += f" · {plain(ahead[0].name)} at {ahead[0].points}"
    career = [purse_text(fighter), progress, _record(fighter)]
    row = [fight_now_button()] if secrets and not fighter.match_id and fighter.active else []
    if secrets and not fighter.match_id:
        row.append(front_button("Shop", fighter.id))
    if secrets and build.unspent_points:
        career.append(f"**{counted(build.unspent_points, 'bonus point')}** to spend")
        row.append(button("Spend points", address(IMPROVE, fighter.id), ButtonStyle.primary))
    heading = standing_text(rules, build.class_key, fighter.rank_points)
    heading += (guild and f" of {bold(guild)}") + ("\n👑 Holds the title" if titled else "")
    text = paragraphs(heading, *("\n".join(lines) for lines in (stat_lines(rules, stats), kit, career)))
    return Card(text, plain(fighter.name), Colour.INFO, SCORE_LEGEND, [row], thumbnails=[portrait(fighter.name, face)])


def roster(rules: Ruleset, fighters: list[Fighter]) -> Card:
    lines = [
        f"{bold(fighter.name)}{' · active' if fighter.active else ''}{' · in a fight' if fighter.match_id else ''}\n"
        f"{standing_text(rules, fighter.build.class_key, fighter.rank_points)} · {purse_text(fighter)}\n"
        f"-# {_record(fighter)}"
        for fighter in fighters
    ]
    footer = f"{len(fighters)} of {rules.limits.fighters_per_member} · /fighter use switches"
    return Card(paragraphs(*lines), "Your fighters", Colour.INFO, footer)


def spending(rules: Ruleset, fighter: Fighter) -> Card:
    stats, points = _stats(rules, fighter), fighter.build.unspent_points
    offers = {"hp": (rules.points.hit_point_cost, stats.hp), "sp": (rules.points.spell_point_cost, stats.sp)}
    offers = {key: offers[key] for key in rules.classes[stats.class_key].buys}
    lines = [f"**{has} {key}** · one more costs {cost}" for key, (cost, has) in offers.items()]
    row = [
        button(
            f"+1 {key}", address("fighter.buy", fighter.id, points, key), ButtonStyle.primary, enabled=cost <= points
        )
        for key, (cost, _) in offers.items()
    ]
    left = (
        f"**{counted(points, 'bonus point')}** to spend."
        if points
        else "No bonus points to spend. Ranked wins earn them."
    )
    return Card("\n".join([left, *lines]), plain(fighter.name), Colour.INFO, rows=[row] if points else [])


def ledger(fighter: Fighter, page: Page[LedgerLine]) -> Card:
    return ledger_card(fighter.name, purse_text(fighter), page, pager(page, "fighter.ledger", fighter.id))


def export(rules: Ruleset, fighter: Fighter) -> Card:
    build, stats = fit_to_rules(rules, fighter.build), _stats(rules, fighter)
    document = {
        "format": EXPORT_FORMAT,
        "name": fighter.name,
        "class": rules.classes[build.class_key].name,
        "hp": stats.hp,
        "sp": stats.sp,
        "gold": fighter.gold,
        "debt": fighter.debt,
        "rank": rules.rank_name(fighter.rank_points),
        "rank_points": fighter.rank_points,
        "unspent_points": build.unspent_points,
        "wins": fighter.wins,
        "losses": fighter.losses,
        "draws": fighter.draws,
        "to_hit": stats.to_hit,
        "to_cast": stats.to_cast if stats.spells else None,
        "to_save": stats.to_save,
        "initiative_die": stats.initiative_die,
        "crit_factor": stats.crit_factor,
        "might": stats.might / FULL_MIGHT,
        "melee": melee_text(rules, stats.melee),
        "missile": missile_text(rules, stats.missile, stats.missiles),
        "spells": [rules.spells[key].name for key in stats.spells],
        "powers": [rules.specs[key].name for key in stats.powers],
        "specs": [rules.specs[key].name for key in build.specs],
        "specs_owned": [rules.specs[key].name for key in build.specs_owned],
        "weapons_owned": [
            {
                "name": rules.weapons[key].name,
                "missiles": missiles_left(rules, build, key) if rules.weapons[key].missiles else None,
            }
            for key in build.weapons_owned
        ],
    }
    data = json.dumps(document, indent=2, ensure_ascii=False).encode()
    return Card(f"The sheet of {bold(fighter.name)}.", file=("fighter.json", data))
