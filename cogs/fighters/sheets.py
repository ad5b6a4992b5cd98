"""How a fighter looks between fights."""

import json

from discord import ButtonStyle

from bot.games.arena.fighter import Stats, stats_of
from bot.games.arena.ruleset import Ruleset
from bot.hosting.fighters import Fighter, Line
from bot.hosting.paging import Page
from cogs.arena.describe import SCORE_LEGEND, melee_text, missile_text, signed, standing_text, stat_lines
from cogs.arena.shortcuts import IMPROVE, fight_now_button
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button
from cogs.core.pages import page_label, pager
from cogs.core.text import bold, counted, paragraphs, plain

EXPORT_FORMAT = 1
_REASONS = {
    "start": "Starting gold",
    "fee": "Entry fee",
    "refund": "Fee returned",
    "purse": "Purse",
    "roleplay": "Roleplay purse",
    "inherited_debt": "A retired fighter's debt",
}


def _stats(rules: Ruleset, fighter: Fighter) -> Stats:
    return stats_of(rules, fighter.name, fighter.build, fighter.rank_points)


def _purse(fighter: Fighter) -> str:
    return f"**{fighter.debt} gp** in debt" if fighter.debt else f"**{fighter.gold} gp**"


def _record(fighter: Fighter) -> str:
    return f"{fighter.wins} won, {fighter.losses} lost, {fighter.draws} drawn"


def sheet(rules: Ruleset, fighter: Fighter, *, secrets: bool) -> Card:
    """Only with `secrets` are the specs named."""
    build, stats = fighter.build, _stats(rules, fighter)
    kit = [f"Spells: {plain(', '.join(rules.spells[key].name for key in stats.spells))}"] if stats.spells else []
    specs = plain(", ".join(rules.specs[key].name for key in build.specs)) if secrets else len(build.specs)
    kit.append(f"Specs: {specs or 'none'}")
    progress = f"**{counted(fighter.rank_points, 'rank point')}**"
    if ahead := rules.ranks[rules.rank(fighter.rank_points) + 1 :]:
        progress += f" · {plain(ahead[0].name)} at {ahead[0].points}"
    career = [_purse(fighter), progress, _record(fighter)]
    row = [fight_now_button()] if secrets and not fighter.match_id and fighter.active else []
    if secrets and build.unspent_points:
        career.append(f"**{counted(build.unspent_points, 'bonus point')}** to spend")
        row.append(button("Spend points", address(IMPROVE, fighter.id), ButtonStyle.primary))
    heading = standing_text(rules, build.class_key, fighter.rank_points)
    text = paragraphs("\n".join([heading, *stat_lines(rules, stats)]), "\n".join(kit), "\n".join(career))
    return Card(text, plain(fighter.name), Colour.INFO, SCORE_LEGEND, [row])


def roster(rules: Ruleset, fighters: list[Fighter]) -> Card:
    lines = [
        f"{bold(fighter.name)}{' · active' if fighter.active else ''}{' · in a fight' if fighter.match_id else ''}\n"
        f"{standing_text(rules, fighter.build.class_key, fighter.rank_points)} · {_purse(fighter)}\n"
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


def ledger(fighter: Fighter, page: Page[Line]) -> Card:
    lines = [f"**{signed(line.change)}** {_REASONS[line.reason]} · <t:{line.at}:d>" for line in page.items]
    text = paragraphs(f"Now {_purse(fighter)}", "\n".join(lines) or "No gold has moved yet.")
    rows = [pager(page, "fighter.ledger", fighter.id)]
    return Card(text, f"The ledger of {plain(fighter.name)}", Colour.INFO, page_label(page), rows)


def export(rules: Ruleset, fighter: Fighter) -> Card:
    build, stats = fighter.build, _stats(rules, fighter)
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
        "melee": melee_text(rules, stats.melee),
        "missile": missile_text(rules, stats.missile, stats.missiles),
        "spells": [rules.spells[key].name for key in stats.spells],
        "specs": [rules.specs[key].name for key in build.specs],
    }
    data = json.dumps(document, indent=2, ensure_ascii=False).encode()
    return Card(f"The sheet of {bold(fighter.name)}.", file=("fighter.json", data))
