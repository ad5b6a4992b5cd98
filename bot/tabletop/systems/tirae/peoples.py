"""Where characters come from, what they speak, and what sets each species apart."""

from bot.tabletop.rules.abilities import Method, Species

_SCORE_DICE = {
    Species.HUMAN: ("3d6",) * 6,
    Species.LIZARDFOLK: ("4d6kh3", "5d6kh3", "3d6", "3d6", "3d6", "3d6"),
    Species.ELF: ("5d6kh3",) * 6,
}

# Each with the languages that its natives speak.
_MORTAL_HOMELANDS = {"Tirae": ("Tiraean",), "The northern tribes": ("Northern barbarian",)}
HOMELANDS: dict[Species, dict[str, tuple[str, ...]]] = {
    Species.HUMAN: {**_MORTAL_HOMELANDS},
    Species.LIZARDFOLK: {name: (*spoken, "Draconic") for name, spoken in _MORTAL_HOMELANDS.items()},
    Species.ELF: {"Thaleth": ("Tiraean", "Thalethian elven"), "The wild forest": ("Northern barbarian", "Wild elven")},
}

LANGUAGES = {
    "Tiraean": "The kingdom's speech, and the one that is respected there. It has no script",
    "Northern barbarian": "The tribes' speech. Tiraeans understand it, and look down on it",
    "Draconic": "As the lizardfolk speak it",
    "Thalethian elven": "The speech of the northern forest. Any elf understands it",
    "Wild elven": "The speech of the elves beyond the mountains. Any elf understands it",
    "Archaic elven": "What human scholars speak among themselves",
    "Written Draconic": "ParsedSheet and writing",
    "Written elven": "ParsedSheet and writing the living dialects",
    "Written archaic elven": "The scholars' books. Few can read them",
}

PASTS = ("Soldier", "Hunter", "Pickpocket", "Healer", "Scholar", "Woodcutter")

TRAITS = {
    Species.HUMAN: (),
    Species.LIZARDFOLK: ("Sees heat.",),
    Species.ELF: ("Sees in all but total darkness.", "Is harmed by long contact with iron."),
}

# Suggestions for woodshaping. A player may name others.
OBJECTS = ("Knife", "Spear", "Bow", "Arrow", "Staff", "Shield", "Ladder", "Boat", "House")
WONDERS = ("Wood as hard as iron", "Fireproof wood", "Reviving dead wood", "Growing thorns")


def for_species(species: Species) -> Method:
    return Method(f"Tirae {species}", _SCORE_DICE[species], in_order=True, species=species)
