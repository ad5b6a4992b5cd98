"""The tables that every server has."""

from bot.tabletop.rules.rolls import Rng
from bot.tabletop.tables.rules.music import Practice
from bot.tabletop.tables.rules.rolling import roll_on
from bot.tabletop.tables.rules.table import Rollable, Table, from_weights


def _even(*rows: str) -> Table:
    return from_weights((1, text) for text in rows)


_SLIGHT = _even(
    "The spell fails, and the shaman is dazed for the next round.",
    "The spell fails, and the shaman takes [1d2] damage from a nosebleed.",
    "The spell fails, and every flame nearby goes out.",
    "The spell takes hold of another target nearby, chosen by the DM.",
    "The spell works a round late, with a crack that everything nearby hears.",
    "The spell works, but the shaman can only whisper for [2d6] minutes.",
    "The spell works, but animals shun the shaman until the next dawn or dusk.",
    "The spell works, but a petty spirit makes off with one small belonging.",
)
_GRAVE = _even(
    "The spell fails, and its force deals [2d6kh1] damage to the shaman.",
    "The spell fails, and the shaman faints for [1d4+1] rounds.",
    "The spell fails, and the shaman can cast nothing more until rested.",
    "The spell is turned about: it harms whom it should help, or helps whom it should harm.",
    "The spell works, but everyone nearby takes [1d6] damage unless they make a reflex save.",
    "The spell works, but the shaman is blind until the next dawn or dusk.",
    "The spell works, but a hostile spirit of [1d3+1] hit dice comes through with it.",
    "The spell works, but the shaman has −2 on all saves until the next full moon.",
)
_DIRE = _even(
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
    "Shaman mishaps": _SLIGHT,
    "Shaman mishaps, level 2-3": _GRAVE,
    "Shaman mishaps, level 4+": _DIRE,
}


def spoils_spell(mishap_text: str) -> bool:
    return mishap_text.startswith("The spell fails")


def mishap(spell_level: int, rng: Rng) -> str:
    """Rolls the mishap of a shaman who overreaches with a spell of that level."""
    return roll_on(_SLIGHT if spell_level <= 1 else _GRAVE if spell_level <= 3 else _DIRE, rng).text
