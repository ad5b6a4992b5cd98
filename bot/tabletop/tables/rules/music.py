"""Music practice: a d12 for the key, a d8 for the scale and a d6 for the drill."""

from bot.tabletop.rules.rolls import Rng
from bot.tabletop.tables.rules.table import Draw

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
    summary = "d12 key, d8 scale, d6 drill"

    def draw(self, rng: Rng) -> Draw:
        key, scale, drill = rng(len(KEYS)), rng(len(SCALES)), rng(len(DRILLS))
        name = list(SCALES)[scale - 1]
        notes = min((spell(tonic, name) for tonic in KEYS[key - 1].split()), key=_accidentals)
        text = f"{notes[0]} {name}, {DRILLS[drill - 1]}:\n{' '.join(notes)}"
        return Draw(f"d12: {key}, d8: {scale}, d6: {drill}", text)

    def legend(self) -> list[Draw]:
        columns = {"Key": [key.replace(" ", " or ") for key in KEYS], "Scale": list(SCALES), "Drill": list(DRILLS)}
        return [Draw(f"{label} {face}", text) for label, rows in columns.items() for face, text in enumerate(rows, 1)]


def spell(tonic: str, scale: str) -> list[str]:
    """Each degree takes its own letter, and whichever accidental brings that letter to its pitch."""
    first = _LETTERS.index(tonic[0])
    root = _SEMITONES[first] + tonic.count("♯") - tonic.count("♭")
    notes = []
    for degree in SCALES[scale].split():
        steps = int(degree[-1]) - 1
        letter = (first + steps) % len(_LETTERS)
        shift = (root + _SEMITONES[steps] - degree.count("♭") - _SEMITONES[letter] + 6) % 12 - 6
        notes.append(_LETTERS[letter] + "♯" * shift + "♭" * -shift)
    return notes


def _accidentals(notes: list[str]) -> tuple[int, int]:
    """Double sharps and flats count first, then all accidentals."""
    return max(map(len, notes)), sum(map(len, notes))
