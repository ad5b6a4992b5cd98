"""Every divination and spell, the steps by which a spell widens, and the lists that spell dice pick from."""

from typing import NamedTuple

from bot.tabletop.rules.sheet import Calling
from bot.tabletop.systems.protocol import Scale

STEPS = {
    Scale.RANGE: ("touch", "presence", "sight", "far", "anywhere"),
    Scale.DURATION: (
        "a short while",
        "until dawn or dusk",
        "until the full moon",
        "a year and a day",
        "a great many years",
        "for ever",
    ),
    Scale.TARGETS: ("one", "a handful", "hundreds", "a kingdom or species", "everything"),
}


class Spell(NamedTuple):
    name: str
    level: int
    text: str
    """At most 100 characters, which is what a menu shows."""
    save: str = ""
    dice: str = ""
    """Rolled as it is cast."""
    range: int = 0
    duration: int = 0
    targets: int = 0
    """These three say where on its scale it starts."""

    def start(self, scale: Scale) -> int:
        return {Scale.RANGE: self.range, Scale.DURATION: self.duration, Scale.TARGETS: self.targets}[scale]


_DIVINATIONS = (
    Spell(
        "Perfect memory", 1, "Relive one scene with all your senses while you concentrate. Sifting it may take hours."
    ),
    Spell("Instance of time", 1, "Time crawls while you think: +3 on a d20, or +1 on a d6, where a quick wit helps."),
    Spell(
        "Recognise",
        1,
        "Always know one person you mark, however hidden. One mark per WIS bonus, or one with concentration.",
    ),
    *(
        Spell(f"Accurate {sense}", 1, f"Your {sense} is far keener while you concentrate on it. Little surprises you.")
        for sense in ("sight", "hearing", "smell", "taste", "touch")
    ),
    Spell(
        "Contact entity",
        1,
        "A being whose true name you know reads your view of things, and answers with a mood or vague order.",
    ),
    Spell(
        "Detect auras",
        1,
        "While you concentrate, sense spells and mighty beings, their strength and, in time, their intent.",
    ),
    Spell(
        "Open window",
        2,
        "A named being may watch and speak here until dawn or dusk, or until it works one first-level spell.",
    ),
    Spell("Read languages", 2, "One document, in any language, is clear to you while you keep your mind on it."),
)
_SHAMANISM = (
    Spell(
        "Pain",
        1,
        "Your touch does d6 damage a round, for up to your CHA bonus in rounds. It never kills.",
        "fortitude",
        "1d6",
    ),
    Spell("Scare", 1, "Someone near you must run, or else act at −4.", "will", range=1),
    Spell("Courage", 1, "While they fight on, the target has +2 to attack and against effects on the mind.", "will"),
    Spell(
        "Healing",
        1,
        "As many people as your CHA bonus regain d6 hit points for a night's sleep.",
        duration=1,
        targets=1,
    ),
    Spell("Sleep", 1, "The target nods off or, if they save, only grows drowsy.", "will", range=1),
    Spell(
        "Leaping flames",
        1,
        "A large fire flares for 1 damage to those beside it, and may distract or dazzle.",
        "reflex",
        range=1,
        targets=1,
    ),
    Spell("Breeze", 1, "A gust that can snuff a torch, startle someone or carry something light.", range=1),
    Spell(
        "Hold portal",
        1,
        "A door stays shut until dawn or dusk. Forcing it needs STR no lower than your CHA.",
        duration=1,
    ),
    Spell(
        "Charm",
        1,
        "Until dawn or dusk the target thinks well of everyone, unless shown otherwise.",
        "will",
        range=1,
        duration=1,
    ),
    Spell("Command", 1, "The target obeys one brief spoken order at once, if they understand it.", "will", range=1),
    Spell("Instant healing", 2, "The target regains d6 hit points on the spot.", dice="1d6"),
    Spell(
        "Burst of fire",
        2,
        "Something that can burn ignites, for d6 damage to those beside it, or 1 if they save.",
        "reflex",
        "1d6",
        range=1,
        targets=1,
    ),
)
# The rules for starting equipment name these three. Any caster can have them.
_COMMON = (
    Spell("Comprehend languages", 1, "Understand any speech that you hear while you concentrate."),
    Spell("Detect magic", 1, "Tell which of the things before you are enchanted.", range=1),
    Spell("Light", 1, "Something that you touch glows like a torch for a while."),
)

DIVINATIONS = {spell.name: spell for spell in _DIVINATIONS + _COMMON}
SHAMANISM = {spell.name: spell for spell in _SHAMANISM + _COMMON}

FREE_CHOICE = "a free choice"
LIST_BY_DIE = {6: "A", 5: "B", 4: "C", 3: "D", 2: "D", 1: "D"}
# By a d6.
STARTING_LISTS = {
    Calling.SUMMONER: {
        "A": ("Instance of time", "Contact entity", "Detect auras", "Recognise", "Instance of time", "Contact entity"),
        "B": ("Detect auras", "Recognise", "Perfect memory", "Light", "Accurate sight", "Accurate hearing"),
        "C": ("Perfect memory", "Accurate sight", "Accurate hearing", "Accurate smell", "Detect magic", "Light"),
        "D": (
            "Comprehend languages",
            "Accurate smell",
            "Accurate taste",
            "Accurate touch",
            "Detect magic",
            FREE_CHOICE,
        ),
    },
    Calling.SHAMAN: {
        "A": ("Sleep", "Charm", "Pain", "Command", "Healing", "Scare"),
        "B": ("Command", "Healing", "Scare", "Light", "Courage", "Pain"),
        "C": ("Courage", "Hold portal", "Leaping flames", "Scare", "Detect magic", "Light"),
        "D": ("Comprehend languages", "Breeze", "Leaping flames", "Hold portal", "Detect magic", FREE_CHOICE),
    },
}


def spell_list(calling: Calling | None) -> dict[str, Spell]:
    """Every spell that the class can learn."""
    if calling is Calling.SUMMONER:
        return DIVINATIONS
    return SHAMANISM if calling in (Calling.SHAMAN, Calling.WOODSHAPER) else {}
