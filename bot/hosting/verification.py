"""Checking an export against its seed. It needs no database and no game's rules."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from bot.dice import fair
from bot.hosting.export import MOST_SIDES, Export, Shown, Told, face_places, read
from bot.hosting.names import tidy
from bot.refusal import Refusal


@dataclass(frozen=True)
class Verdict:
    game: str
    match_id: int
    players: list[str]
    dice: int
    seal: str
    seed: str
    fingerprint: str
    """Equal for exports with the same seed, dice and events, however they were saved."""
    fault: str | None
    """A clause about the match, such as "die 3 does not follow from its seed"."""


def verify_file(data: bytes, first_seal: str | None = None) -> Verdict:
    return verify(read(data), first_seal)


def verify(export: Export, first_seal: str | None = None) -> Verdict:
    """`first_seal` is the one that was shown at the start, if the member has it."""
    seed, seal = bytes.fromhex(export.seed), export.seal.lower()
    draws = [fair.Draw(die.n, die.sides, die.face) for die in export.dice]
    if first_seal == seed.hex():
        raise Refusal("That is the seed, from the last board. The seal is on the first.")
    fault = dice_fault(seed, draws)
    if fair.seal(seed) != seal:
        fault = "its seed does not match its seal" + (
            ", so the seed was changed" if fault else ", though the dice follow from the seed" if draws else ""
        )
    elif first_seal not in (None, seal):
        fault = "its seal is not the one that you gave, so this is another match or another seed"
    return Verdict(
        game=export.game,
        match_id=int(export.match),
        players=list(map(tidy, export.players)),
        dice=len(draws),
        seal=seal,
        seed=seed.hex(),
        fingerprint=hashlib.sha256(json.dumps([seed.hex(), draws, export.events], sort_keys=True).encode()).hexdigest(),
        fault=fault or _events_fault(export.events, draws),
    )


def typed_seal(typed: str) -> str:
    """As a member would copy it from a board: in groups, and perhaps with its label."""
    digits = "".join(tidy(typed).rpartition(":")[2].split()).lower()
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise Refusal("A seal is 64 hexadecimal digits. Copy all four groups from the match's first board.")
    return digits


def dice_fault(seed: bytes, draws: Sequence[fair.Draw]) -> str | None:
    for place, draw in enumerate(draws):
        if draw.n < place:
            return f"die {draw.n} is listed twice, so a die was added"
        if draw.n > place:
            dropped = all(other.n != place for other in draws)
            return f"die {place} was dropped" if dropped else f"die {draw.n} is out of order"
        if not 1 <= draw.sides <= MOST_SIDES:
            return f"die {draw.n} cannot have {draw.sides} sides"
    wrong = [(draw, due) for draw in draws if (due := fair.face(seed, draw.n, draw.sides)) != draw.face]
    if not wrong:
        return None
    (n, sides, face), due = wrong[0]
    others = f" ({len(wrong)} of the {len(draws)} dice are wrong)" if wrong[1:] else ""
    return f"die {n} does not follow from its seed: the d{sides} shows {face}, and should show {due}{others}"


def _events_fault(events: list[Told], draws: list[fair.Draw]) -> str | None:
    """The events must tell of every die just once, and truly."""
    untold = {draw.n: draw.face for draw in draws}
    for number, event in enumerate(events):
        for holder, key in face_places(event):
            try:
                shown = Shown.model_validate(holder[key])
            except ValidationError:
                return f"event {number} tells of a face that belongs to no die"
            if shown.die >= len(draws):
                return f"die {shown.die} was dropped, though event {number} tells of it"
            if shown.die not in untold:
                return f"event {number} uses die {shown.die} a second time"
            if shown.shows != (face := untold.pop(shown.die)):
                return f"event {number} says that die {shown.die} shows {shown.shows}, but it shows {face}"
    return f"no event tells of die {min(untold)}, so it was added or its event was dropped" if untold else None
