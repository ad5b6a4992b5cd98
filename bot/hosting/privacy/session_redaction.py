"""Taking a member out of a DM's session. What tells of the other players stays."""

import json
import re
from collections.abc import Collection
from dataclasses import replace

from bot.hosting.evening.chronicle import Happening
from bot.hosting.evening.combats import Combats
from bot.hosting.evening.seats import RENAME, UNTITLED, party
from bot.hosting.evening.tables import BUILT_IN_LISTINGS
from bot.hosting.privacy.combat_redaction import UNNAMED_MONSTER, CombatLogRedaction, CombatWords, redact_combat
from bot.hosting.redaction import FORMER_MEMBER, Prose
from bot.store import calls, characters, combats, sessions, tables
from bot.store.characters import Character, Owner
from bot.store.privacy import session_records as rows
from bot.store.privacy.session_records import Written
from bot.store.session import Reader, Transaction
from bot.store.sessions import Session
from bot.tabletop.checks import TRAITS, Check, Kind, Trait
from bot.tabletop.derived import profile_of

_MARKERS: dict[str, str] = {Happening.PAUSE: "Paused.", Happening.RESUME: "Resumed."}
"""A recap needs these lines to add up the time played."""
_AWARD_REASON = re.compile(r"^Award \(.*\): ")
# A character may have been renamed since, and then only these lines have the old name.
_NAMING = {
    Happening.SESSION.value: re.compile(r".* joins as (.+)\."),
    "sheet": re.compile(r"(.+?): .*"),
    RENAME: re.compile(r"(.+) is now called (.+)\."),
}
_BECOMES_DM = re.compile(r" starts the session as its DM| takes over as DM")
_SOME_SKILL = Trait(Kind.SKILL, "skill")


async def leave_session(tx: Transaction, fights: Combats, session: Session, member: int, now: int) -> None:
    """A session ends with its DM, since it is not for the bot to show anyone else their secrets."""
    if session.dm_id == member:
        await sessions.save(tx, replace(session, ended_at=now))
        await combats.delete(tx, session)
    else:
        await fights.withdraw(tx, session, member)


async def redact_session(tx: Transaction, server_id: int, session_id: int, member: int, stand_in: int) -> None:
    session, cast = await sessions.get(tx, server_id, session_id), await sessions.cast(tx, session_id)
    assert session
    names = {part.name for part in cast if part.member_id == member}
    took_part = bool(names) or session.dm_id == member or await rows.has_written(tx, server_id, session_id, member)
    if await rows.first_writer(tx, session_id) == member:
        session = replace(session, title=UNTITLED)
    await _strike_table_rolls(tx, session, member, took_part)
    if not took_part:
        return
    others = {part.name for part in cast if part.member_id != member}
    await _redact_play(tx, session, member, stand_in, names, others)
    if session.dm_id == member:
        session = replace(session, dm_id=stand_in)
        await rows.delete_calls(tx, session_id)
    await sessions.save(tx, session)
    await rows.recast(tx, session_id, member, stand_in, FORMER_MEMBER)
    for call_id in await rows.calls_with(tx, session_id, str(member)):
        if call := await calls.get(tx, server_id, call_id):
            answers = {one: answer for one, answer in call.answers.items() if one != member}
            asked = tuple(stand_in if one == member else one for one in call.members)
            await calls.save(tx, server_id, replace(call, members=asked, answers=answers))


async def _strike_table_rolls(tx: Transaction, session: Session, member: int, took_part: bool) -> None:
    """An older line names only its table. One that is gone may have been the member's, if they were there."""
    await rows.strike_table_rolls(tx, session.id, member)
    quoting = None
    async for line_id, beginning in rows.unattributed_rolls(tx, session.id):
        quoting = quoting or await _tables_quoting(tx, session.server_id, member)
        verdicts = [quotes for start, quotes in quoting if beginning.casefold().startswith(start)]
        if any(verdicts) if verdicts else took_part:
            await rows.strike(tx, line_id)


async def _tables_quoting(db: Reader, server_id: int, member: int) -> list[tuple[str, bool]]:
    """How a line on each table begins, and whether that table is the member's or leads to one that is."""
    listings, references = await tables.in_server(db, server_id), await tables.references(db, server_id)
    named = {each: json.loads(references[each.id]).keys() for each in listings}
    found = new = {each for each in listings if each.owner_id == member}
    while keys := {each.name_key for each in new}:
        new = {each for each in listings if each not in found and not named[each].isdisjoint(keys)}
        found = found | new
    return [(f"Rolled on {each.name}: ".casefold(), each in found) for each in listings + BUILT_IN_LISTINGS]


async def _redact_play(
    tx: Transaction, session: Session, member: int, stand_in: int, names: set[str], others: set[str]
) -> None:
    """The log and the fight. `names` and `others` are the characters of the member and of the rest."""
    words, was_dm = CombatWords(member), session.dm_id == member
    async for line in rows.log(tx, session.id):
        if line.kind == Happening.COMBAT:
            words.learn(line)
        elif line.member_id == member and line.kind in _NAMING:
            names = names.union(found.groups()) if (found := _NAMING[line.kind].fullmatch(line.text)) else names
            was_dm |= bool(_BECOMES_DM.search(line.text))
    owned = await characters.owned_by(tx, Owner(session.server_id, member)) if names else []
    names = names | {character.name for character in owned}
    skills = await _redact_skills(tx, session, member, owned)
    monsters = words.own_entrants - names - others
    without_monsters = Prose(monsters, names | others | words.other_entrants, placeholder=UNNAMED_MONSTER)
    without_names, fights = Prose(names, others), CombatLogRedaction(words, names & others | monsters)
    has_fought = bool(names) or words.has_acted

    def scrubbed(kind: str, text: str) -> str:
        if kind in (Happening.COMBAT, Happening.FIGHT):
            text = without_names(without_monsters(text))
            return fights.summary(text) if kind == Happening.FIGHT else text
        for skill in skills:
            text = text.replace(skill, Check(_SOME_SKILL).name)
        return without_names(text)

    async for line in rows.log(tx, session.id):
        renamed = line._replace(text=scrubbed(line.kind, line.text), secret_text=scrubbed(line.kind, line.secret_text))
        kept = fights.line(renamed) if has_fought and line.kind == Happening.COMBAT else renamed
        if kept and kept.member_id == member:
            kept = _disowned(kept, stand_in, others)
        if kept is None:
            await rows.strike(tx, line.id)
        elif kept != line:
            await rows.rewrite(tx, kept)
    if has_fought and (fight := await combats.of(tx, session)):
        redact_combat(fight.state, words, monsters - words.other_entrants, was_dm=was_dm or bool(monsters))
        await combats.save(tx, session, fight)
        await rows.delete_undo(tx, session.id)


async def _redact_skills(tx: Transaction, session: Session, member: int, owned: list[Character]) -> list[str]:
    """Anyone at the table can roll a skill that only the member's sheet has. Returns the names of those checks."""
    rest = [character for player, character in (await party(tx, session)).items() if player != member]
    found = []
    for trait in _skills(owned) - _skills(rest) - set(TRAITS):
        found.append(Check(trait).name)
        await rows.replace_in_envelopes(tx, session.id, found[-1], Check(_SOME_SKILL).name)
        for call_id in await rows.calls_with(tx, session.id, json.dumps(trait.key, ensure_ascii=False)):
            if (call := await calls.get(tx, session.server_id, call_id)) and call.check.trait == trait:
                await calls.save(tx, session.server_id, replace(call, check=replace(call.check, trait=_SOME_SKILL)))
    return found


def _skills(of: list[Character]) -> set[Trait]:
    return {Trait(Kind.SKILL, skill) for character in of for skill in profile_of(character.sheet).skills}


def _disowned(line: Written, stand_in: int, others: Collection[str]) -> Written | None:
    """What stays of one of the member's own lines."""
    line = line._replace(member_id=stand_in, secret_text="")
    if line.kind in _MARKERS:
        return line._replace(text=_MARKERS[line.kind])
    if line.kind == Happening.AWARD:
        return line._replace(text=_AWARD_REASON.sub("Award: ", line.text))
    tells_of_others = line.kind == Happening.COMBAT and any(name in line.text for name in others)
    return line if tells_of_others or line.kind == Happening.FIGHT else None
