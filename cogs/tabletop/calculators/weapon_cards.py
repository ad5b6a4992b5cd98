"""What /calc weapon shows."""

from bot.core.errors import Refusal
from bot.core.paging import paginate
from bot.tabletop.calculators import weapons
from bot.tabletop.calculators.weapons import DIE_AVERAGE, Damage, Mult, Reach, Weapon
from cogs.core.cards import Card
from cogs.core.controls import page_label, pager
from cogs.core.text import counted, listed, paragraphs, signed

RANKING = "calc.weapons"
_CREDIT = "The Fantasy Trip · MULT by David Michael Grouchy II"
_OPTIONAL = "-# Extra damage above the minimum ST is an optional rule."
_REACHES = {
    Reach.NOT_RANGED: ("Not ranged", "one more die per hex thrown"),
    Reach.THROWN: ("Thrown", "−1 DX per hex"),
    Reach.MISSILE: ("Missile", "−1 DX per 6 hexes"),
}


def weapon_from_mult(mult: Mult) -> Weapon:
    """A bare MULT, with the table's weapons that share it as its note."""
    same = list(dict.fromkeys(weapon.label for weapon in weapons.table() if weapon.mult == mult))
    return Weapon("MULT", mult, note=f"In the table: {listed(same)}" if same else "")


def weapon_details(rows: list[Weapon], st: int | None) -> Card:
    sections = [_weapon_section(weapon, st, named=len(rows) > 1) for weapon in rows]
    title = rows[0].name if len(rows) > 1 else f"{rows[0].label} {rows[0].mult}"
    return Card(paragraphs(*sections), title=title, footer=_CREDIT)


def new_mult(damage: Damage, mult: Mult) -> Card:
    st = mult.minimum_st
    lines = [
        f"**{damage}** at a minimum ST of {st}",
        f"Average: {damage.dice} × {DIE_AVERAGE}{_term(damage.add)} = {damage.average}",
        f"Cut to two places: {damage.average} ÷ {st} → {str(mult)[:-2]}",
        f"Then the ST as two digits: {st:02}",
    ]
    if mult.damage(st) != damage:
        lines.append(f"-# It unfolds as {mult.damage(st)}: a MULT keeps a rough average, not the dice.")
    return Card(paragraphs("\n".join(lines), "\n".join(_range(mult))), title=f"MULT {mult}", footer=_CREDIT)


def comparison(rows: list[Weapon], st: int | None) -> Card:
    lines = [_summary(weapon, st) for weapon in weapons.ranked(rows, st)]
    if any(_has_extra_damage(weapon.mult, st) for weapon in rows):
        lines.append(_OPTIONAL)
    return Card("\n".join(lines), title=f"Weapons at ST {st}" if st else "Weapons at their minimum ST", footer=_CREDIT)


def ranking(st: int, page_number: int) -> Card:
    usable = weapons.best_at(st)
    if not usable:
        lightest = min(weapon.mult.minimum_st for weapon in weapons.table())
        raise Refusal(f"ST {st} is below the minimum of every weapon. The lightest needs ST {lightest}.")
    page = paginate(usable, page_number)
    return Card(
        paragraphs("\n".join(_summary(weapon, st) for weapon in page.items), _OPTIONAL),
        title=f"{counted(len(usable), 'weapon')} for ST {st}, best first",
        footer=" · ".join(filter(None, [page_label(page), _CREDIT])),
        rows=[pager(page, RANKING, st)],
    )


def _weapon_section(weapon: Weapon, st: int | None, *, named: bool) -> str:
    mult = weapon.mult
    lines = [f"**{weapon.label}** {mult}"] if named else []
    if st and st < mult.minimum_st:
        lines.append(f"⚠️ ST {st} is **below the minimum**")
    if mult.is_range_only:
        lines += [f"**Range only** · minimum ST {mult.minimum_st}", f"-# {_average(mult, mult.minimum_st)}"]
    else:
        lines += _damage(mult, mult.effective_st(st))
    lines += _range(mult)
    if weapon.is_missile:
        lines.append("It is a **missile weapon** all the same.")
    if weapon.note:
        lines.append(f"*{weapon.note}.*")
    if _has_extra_damage(mult, st):
        lines.append(_OPTIONAL)
    return "\n".join(lines)


def _damage(mult: Mult, st: int) -> list[str]:
    average, damage = mult.average(st), mult.damage(st)
    return [
        f"**{_dice(damage)}** at ST {st} · minimum ST {mult.minimum_st}",
        f"-# {_average(mult, st)}",
        f"-# Dice: {average} ÷ {DIE_AVERAGE} → {damage.dice}",
        f"-# Add: {average} − {DIE_AVERAGE} × {damage.dice} → {_number(damage.add)}",
    ]


def _range(mult: Mult) -> list[str]:
    kind, penalty = _REACHES[mult.reach]
    st = mult.minimum_st
    lines = [f"**{kind}**: {penalty}", f"-# Accuracy: {st} ÷ {mult.average(st)} − 2 → {_number(mult.accuracy)}"]
    if mult.accuracy > 1:
        lines.append(f"-# By the optional rule: −1 DX per {mult.accuracy} hexes")
    return lines


def _summary(weapon: Weapon, st: int | None) -> str:
    mult = weapon.mult
    if mult.is_range_only:
        return f"{weapon.label} · range only\n-# {mult} · accuracy {_number(mult.accuracy)}"
    if st and st < mult.minimum_st:
        return f"{weapon.label} · **needs ST {mult.minimum_st}**\n-# {mult} · ST {st} is below its minimum"
    at = mult.effective_st(st)
    working = f"{mult} × {at} → {mult.average(at)} · minimum ST {mult.minimum_st}"
    return f"{weapon.label} · **{_dice(mult.damage(at))}**\n-# {working}"


def _has_extra_damage(mult: Mult, st: int | None) -> bool:
    return not mult.is_range_only and mult.effective_st(st) > mult.minimum_st


def _average(mult: Mult, st: int) -> str:
    return f"Average: {mult} × {st} → {mult.average(st)}"


def _dice(damage: Damage) -> str:
    return str(damage) if damage.dice else f"{damage} flat damage"


def _number(number: int) -> str:
    return signed(number).removeprefix("+")


def _term(number: int) -> str:
    return f" {'+' if number > 0 else '−'} {abs(number)}" if number else ""
