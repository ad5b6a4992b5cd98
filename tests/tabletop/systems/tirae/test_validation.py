import random
from contextlib import suppress
from dataclasses import replace

import pytest

from bot.core.errors import Refusal
from bot.tabletop.rules.abilities import Ability, Species
from bot.tabletop.rules.options import GoldScore
from bot.tabletop.rules.sheet import Belongings, Calling, Day, Outfit, OutfitRules, Study
from bot.tabletop.systems.tirae import building, gear, magic
from bot.tabletop.systems.tirae.armoury import CATALOGUE
from bot.tabletop.systems.tirae.spells import DIVINATIONS, SHAMANISM
from bot.tabletop.systems.tirae.validation import require_legal
from tests.tabletop.systems.tirae.sheets import after_rest, built, character_with, unbuilt


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        ("level", {"level": 10**9}),
        ("calling", {"calling": Calling.WOODSHAPER}),
        ("calling", {"calling": None}),
        ("homeland", {"homeland": "Thaleth"}),
        ("past", {"past": "two\nlines"}),
        ("languages", {"languages": ("Draconic", "Draconic")}),
        ("hit_dice", {"hit_dice": (7,)}),
        ("hit_dice", {"hit_dice": (6, 6)}),
        ("outfit.dice", {"outfit": Outfit(())}),
        ("gold_dice", {"outfit": Outfit((1,), OutfitRules(gold_score=GoldScore.EACH_DIE))}),
        ("pack", {"belongings": Belongings(("Sword",), "Sword", "Sword")}),
        ("pack", {"belongings": Belongings(("Rope",) * 41)}),
        ("weapon", {"belongings": Belongings(("Rope",), "Rope")}),
        ("spells", {"spells": ("Pain",)}),
        ("gifts", {"gifts": ("Recognise",)}),
        ("days_left", {"studies": (Study("Recognise", 0),)}),
        ("prepared", {"prepared": ("Light", "Light")}),
        ("prepared", {"today": Day(divined=("Light",))}),
        ("spent", {"today": Day(spent=(10**9,))}),
        ("objects", {"objects": ("Boat",)}),
    ],
)
def test_an_edited_sheet_is_refused_by_its_field(field, changes):
    sheet = built("summoner", spells=("Light",))
    require_legal(sheet)
    with pytest.raises(Refusal, match=field):
        require_legal(replace(sheet, tirae=replace(sheet.tirae, **changes)))


def next_step(sheet, chance):
    def rng(sides):
        return chance.randint(1, sides)

    question, career = building.next_question(sheet), sheet.tirae
    if question and question.topic is not building.Topic.EQUIPMENT:
        return building.answered(sheet, [chance.choice([*question.options] or [f"Thing{rng(999)}"])])
    if question and not career.outfit:
        return building.with_outfit_roll(
            sheet, OutfitRules(True, True, chance.choice([*GoldScore])), rng, set_by_dm=True
        )
    if question:
        assignments = [
            building.Assignment((n,), chance.choice(building.outfit_columns(sheet)))
            for n in range(len(career.outfit.dice))
        ]
        return building.with_assignments(sheet, assignments, rng)[0]
    held, item = career.belongings, chance.choice(career.belongings.pack or ("Rope",))
    steps = [
        lambda: building.levelled(replace(sheet, xp=10**6), rng),
        lambda: after_rest(sheet, 1, None, rng)[0],
        lambda: magic.learning(sheet, chance.choice([*DIVINATIONS.values()]), gift=rng(2) == 1),
        lambda: magic.prepared(sheet, chance.choice(career.spells or ("Light",))),
        lambda: magic.divined(
            character_with(sheet), DIVINATIONS.get(next(iter(career.prepared), ""), DIVINATIONS["Light"])
        ),
        lambda: replace(sheet, tirae=replace(career, belongings=gear.added(held, chance.choice(CATALOGUE)))),
        lambda: replace(sheet, tirae=replace(career, belongings=gear.dropped(held, item))),
        lambda: replace(
            sheet, tirae=replace(career, belongings=gear.equipped(held, chance.choice([*gear.Slot]), item))
        ),
    ]
    if magic.caster_level(sheet) and career.calling is not Calling.SUMMONER:
        tried = magic.widen(chance.choice([*SHAMANISM.values()]), {})
        steps.append(lambda: magic.cast_as_shaman(sheet, tried, rng)[0])
    return chance.choice(steps)()


def test_play_never_leads_to_a_sheet_that_import_would_refuse():
    for seed in range(30):
        chance = random.Random(seed)
        sheet = unbuilt(chance.choice([*Species]), {ability: chance.randint(3, 18) for ability in Ability})
        for _ in range(100):
            with suppress(Refusal):
                sheet = next_step(sheet, chance)
            require_legal(sheet)
        assert sheet.tirae.level > 1
