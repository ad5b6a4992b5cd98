"""A summoner's craft: learning divinations, preparing them and using them up."""

from collections import Counter
from dataclasses import replace

from bot.core.errors import Refusal
from bot.tabletop.rules.career import Calling, Career, Study
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.tirae import daily
from bot.tabletop.systems.tirae.spells import DIVINATIONS, Spell
from bot.tabletop.systems.tirae.values import career_of


class NotPrepared(Refusal):
    pass


def ready(career: Career) -> Counter[str]:
    return Counter(career.prepared) - Counter(career.today.divined)


def may_prepare(career: Career) -> bool:
    return not career.today.divined


def preparable(career: Career) -> list[Spell]:
    """Those for which the day still has room."""
    levels = [DIVINATIONS[name].level for name in career.prepared]
    known = (DIVINATIONS[name] for name in career.spells)
    return [spell for spell in known if may_prepare(career) and daily.fits([*levels, spell.level], career.level)]


def prepared(sheet: Sheet, name: str) -> Sheet:
    career = _at_dawn(sheet)
    if name not in (spell.name for spell in preparable(career)):
        raise Refusal(f"You cannot prepare {name}: you do not know it, or the day has no room for it.")
    return replace(sheet, tirae=replace(career, prepared=(*career.prepared, name)))


def unprepared(sheet: Sheet) -> Sheet:
    return replace(sheet, tirae=replace(_at_dawn(sheet), prepared=()))


def divined(sheet: Sheet, spell: Spell) -> Sheet:
    career = career_of(sheet)
    if spell.name not in career.spells:
        raise Refusal(f"You do not know {spell.name}, and a summoner cannot improvise. See /character learn.")
    if spell.name not in ready(career):
        state = "is used up" if spell.name in career.prepared else "is not prepared"
        raise NotPrepared(f"{spell.name} {state}." + ("" if may_prepare(career) else " Rest with /character rest."))
    today = replace(career.today, divined=(*career.today.divined, spell.name))
    return replace(sheet, tirae=replace(career, today=today))


def learning(sheet: Sheet, spell: Spell, *, gift: bool) -> Sheet:
    """A gift is known at once. A study waits for those that were begun before it."""
    career = career_of(sheet)
    if career.calling is not Calling.SUMMONER:
        raise Refusal("Only a summoner learns divinations. A shaman gains a spell with each level.")
    if spell.name in career.spells:
        raise Refusal(f"You know {spell.name} already.")
    if gift:
        return replace(sheet, tirae=replace(_knowing(career, spell.name), gifts=(*career.gifts, spell.name)))
    if any(study.divination == spell.name for study in career.studies):
        raise Refusal(f"You are studying {spell.name} already. Each night of /character rest counts as a day.")
    return replace(sheet, tirae=replace(career, studies=(*career.studies, Study(spell.name, spell.level**2))))


def after_a_day_of_study(career: Career) -> Career:
    if not career.studies:
        return career
    study, *waiting = career.studies
    if study.days_left == 1:
        return _knowing(career, study.divination)
    return replace(career, studies=(Study(study.divination, study.days_left - 1), *waiting))


def _knowing(career: Career, name: str) -> Career:
    studies = tuple(study for study in career.studies if study.divination != name)
    return replace(career, spells=(*career.spells, name), extra_spells=career.extra_spells + 1, studies=studies)


def _at_dawn(sheet: Sheet) -> Career:
    career = career_of(sheet)
    if career.calling is not Calling.SUMMONER:
        raise Refusal("Only a summoner prepares.")
    if not may_prepare(career):
        raise Refusal("You have cast today, so what you prepared stands until /character rest.")
    return career
