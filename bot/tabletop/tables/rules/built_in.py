"""The tables that every server has: music practice, and a shaman's mishaps."""

from bot.tabletop.rules.rolls import Rng
from bot.tabletop.tables.rules.rolling import roll_on
from bot.tabletop.tables.rules.table import Draw, Rollable, Table, from_weights

KEYS = ("C", "C♯ D♭", "D", "E♭ D♯", "E", "F", "F♯ G♭", "G", "A♭ G♯", "A", "B♭ A♯", "B")
"""A black key has two names."""
SCALES = {
    "major": "1 2 3 4 5 6 7",
    "natural minor": "1 2 ♭3 4 5 ♭6 ♭7",
    "harmonic minor": "1 2 ♭3 4 5 ♭6 7",
    "melodic minor": "1 2 ♭3 4 5 6 7",
    "Dorian": "1 2 ♭3 4 5 6 ♭7",
    "Mixolydian": "1 2 3 4 5 6 ♭7",
    "major pentatonic": "1 2 3 5 6",
    "minor pentatonic": "1 ♭3 4 5 ♭7",
}
DRILLS = (
    "up and down two octaves",
    "in thirds",
    "in fourths",
    "in triplets",
    "in runs of four notes",
    "as broken chords",
)

_LETTERS = "CDEFGAB"
_SEMITONES = (0, 2, 4, 5, 7, 9, 11)  # Of the white keys above C, and so of any major scale's degrees.


class Practice:
    """Music practice. It works out a result from three dice, and so has no rows."""

    summary = "d12 key, d8 scale, d6 drill"

    def draw(self, rng: Rng) -> Draw:
        key, scale, drill = rng(len(KEYS)), rng(len(SCALES)), rng(len(DRILLS))
        name = list(SCALES)[scale - 1]
        notes = min((scale_notes(tonic, name) for tonic in KEYS[key - 1].split()), key=_accidentals)
        text = f"{notes[0]} {name}, {DRILLS[drill - 1]}:\n{' '.join(notes)}"
        return Draw(f"d12: {key}, d8: {scale}, d6: {drill}", text)

    def legend(self) -> list[Draw]:
        columns = {"Key": [key.replace(" ", " or ") for key in KEYS], "Scale": list(SCALES), "Drill": list(DRILLS)}
        return [Draw(f"{label} {face}", text) for label, rows in columns.items() for face, text in enumerate(rows, 1)]


def scale_notes(tonic: str, scale: str) -> list[str]:
    """Each degree takes its own letter, and whichever accidental brings that letter to its pitch."""
    first = _LETTERS.index(tonic[0])
    root = _SEMITONES[first] + tonic.count("♯") - tonic.count("♭")
    notes = []
    for degree in SCALES[scale].split():
        steps = int(degree[-1]) - 1
        letter = (first + steps) % len(_LETTERS)
        shift = (root + _SEMITONES[steps] - degree.count("♭") - _SEMITONES[letter] + 6) % 12 - 6
        notes.append(_LETTERS[letter] + ("♯" * shift if shift > 0 else "♭" * -shift))
    return notes


def _accidentals(notes: list[str]) -> tuple[int, int]:
    """Double sharps and flats count first, then all accidentals."""
    return max(map(len, notes)), sum(map(len, notes))


def _equal_weights(*rows: str) -> Table:
    return from_weights((1, text) for text in rows)


_MINOR_MISHAPS = _equal_weights(
    "The spell fails, and the shaman is dazed for the next round.",
    "The spell fails, and the shaman takes [1d2] damage from a nosebleed.",
    "The spell fails, and every flame nearby goes out.",
    "The spell takes hold of another target nearby, chosen by the DM.",
    "The spell works a round late, with a crack that everything nearby hears.",
    "The spell works, but the shaman can only whisper for [2d6] minutes.",
    "The spell works, but animals shun the shaman until the next dawn or dusk.",
    "The spell works, but a petty spirit makes off with one small belonging.",
)
_MAJOR_MISHAPS = _equal_weights(
    "The spell fails, and its force deals [2d6kh1] damage to the shaman.",
    "The spell fails, and the shaman faints for [1d4+1] rounds.",
    "The spell fails, and the shaman can cast nothing more until rested.",
    "The spell is turned about: it harms whom it should help, or helps whom it should harm.",
    "The spell works, but everyone nearby takes [1d6] damage unless they make a reflex save.",
    "The spell works, but the shaman is blind until the next dawn or dusk.",
    "The spell works, but a hostile spirit of [1d3+1] hit dice comes through with it.",
    "The spell works, but the shaman has −2 on all saves until the next full moon.",
)
_SEVERE_MISHAPS = _equal_weights(
    "The spell fails, and the shaman and everyone nearby take [3d6] damage. A fortitude save halves it.",
    "The spell fails, and a spirit rides the shaman's body until the next full moon. A will save each dawn ends it.",
    "The spell fails, and the shaman loses [1d3] wisdom for good.",
    "The spell breaks loose, and strikes friend and foe alike as far as the eye can see.",
    "The spell works, but the shaman ages [3d6] years.",
    "The spell works, but nothing grows within sight of this place for a year and a day.",
    "The spell works, but a spirit of [1d6+5] hit dice now hunts the shaman.",
    "The spell works, but a great spirit claims a service, and withholds all magic until it is done.",
)

BUILT_IN: dict[str, Rollable] = {
    "Music practice": Practice(),
    "Shaman mishaps": _MINOR_MISHAPS,
    "Shaman mishaps, level 2-3": _MAJOR_MISHAPS,
    "Shaman mishaps, level 4+": _SEVERE_MISHAPS,
}


def spoils_spell(mishap_text: str) -> bool:
    return mishap_text.startswith("The spell fails")


def mishap(spell_level: int, rng: Rng) -> str:
    """Rolls the mishap of a shaman who overreaches with a spell of that level."""
    if spell_level <= 1:
        return roll_on(_MINOR_MISHAPS, rng).text
    return roll_on(_MAJOR_MISHAPS if spell_level <= 3 else _SEVERE_MISHAPS, rng).text
