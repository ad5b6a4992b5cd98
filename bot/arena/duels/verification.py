"""Where a duel's exported events hold dice, and of what sizes. The events come from a file, and may be forged."""

from collections.abc import Iterator

from bot.matches.archive.export import EventJson, Roll

D20 = range(20, 21)
# All that any ruleset allows.
INITIATIVE_SIDES, AMOUNT_SIDES = range(2, 21), range(2, 101)


def duel_rolls(events: list[EventJson]) -> Iterator[Roll]:
    # Damage and healing do not name their spell or spec, but follow it.
    latest: object = None
    latest_of: dict[int, object] = {}
    for event in events:
        match event:
            case {"type": "cast" | "item" as type_, "seat": int(seat)}:
                latest = latest_of[seat] = (type_, event.get("spell"), event.get("spec"))
        match event:
            case {"type": "revealed", "seat": int(seat), "face": face}:
                yield Roll(face, INITIATIVE_SIDES, ("initiative", seat))
            case {"type": "cast" | "save", "face": face}:
                yield Roll(face, D20)
            case {"type": "attacked", "weapon": weapon, "swings": list(swings)}:
                yield from (Roll(_part(swing, "face"), D20) for swing in swings)
                for swing in swings:
                    yield from _amount_rolls(_part(swing, "damage"), "weapon", weapon)
            case {"type": "harmed" | "healed" | "countered" as type_, "seat": int(seat), "amount": amount}:
                cause = event.get("status") or (latest_of.get(seat) if type_ == "healed" else latest)
                yield from _amount_rolls(amount, type_, cause)


def _amount_rolls(amount: object, *source: object) -> list[Roll]:
    faces = _part(amount, "faces")
    return [Roll(face, AMOUNT_SIDES, source) for face in faces] if isinstance(faces, list) else []


def _part(value: object, key: str) -> object:
    return value.get(key) if isinstance(value, dict) else None
