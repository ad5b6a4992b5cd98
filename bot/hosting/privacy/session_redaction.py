"""Taking a member out of a DM's session. What tells of the other players stays."""

import re
from dataclasses import replace

from bot.hosting.evening.chronicle import Happening
from bot.hosting.evening.combats import Combats
from bot.hosting.evening.seats import UNTITLED
from bot.hosting.redaction import FORMER_MEMBER, Prose
from bot.store import calls, characters, combats, sessions
from bot.store.characters import Owner
from bot.store.privacy import session_records as rows
from bot.store.privacy.session_records import Written
from bot.store.session import Transaction
from bot.store.sessions import Session

_MARKERS: dict[str, str] = {Happening.PAUSE: "Paused.", Happening.RESUME: "Resumed."}
"""A recap needs these lines to add up the time played."""
_AWARD_REASON = re.compile(r"^Award \(.*\): ")
# A character may have been renamed since, and then only these lines have the old name.
_NAMING = {Happening.SESSION.value: re.compile(r".* joins as (.+)\."), "sheet": re.compile(r"(.+?): .*")}


async def leave_session(tx: Transaction, fights: Combats, session: Session, member: int, now: int) -> None:
    """A session ends with its DM, since it is not for the bot to show anyone else their secrets."""
    if session.dm_id == member:
        await sessions.save(tx, replace(session, ended_at=now))
        await combats.delete(tx, session)
    else:
        await fights.withdraw(tx, session, member)


async def redact_session(tx: Transaction, server_id: int, session_id: int, member: int, stand_in: int) -> None:
    session, log = await sessions.get(tx, server_id, session_id), await rows.log(tx, session_id)
    assert session
    cast = await sessions.cast(tx, session_id)
    theirs = {part.name for part in cast if part.member_id == member} | _names_logged(log, member)
    if theirs:
        theirs |= {character.name for character in await characters.owned_by(tx, Owner(server_id, member))}
    prose = Prose(theirs, others={part.name for part in cast if part.member_id != member})
    for line in log:
        if (kept := _redacted(line, member, stand_in, prose)) is None:
            await rows.strike(tx, line.id)
        elif kept != line:
            await rows.rewrite(tx, kept)
    if log and log[0].member_id == member:
        session = replace(session, title=UNTITLED)
    if session.dm_id == member:
        session = replace(session, dm_id=stand_in)
        await rows.delete_calls(tx, session_id)
    await sessions.save(tx, session)
    await rows.recast(tx, session_id, member, stand_in, FORMER_MEMBER)
    for call_id in await rows.calls_naming(tx, session_id, member):
        if call := await calls.get(tx, server_id, call_id):
            answers = {one: answer for one, answer in call.answers.items() if one != member}
            asked = tuple(stand_in if one == member else one for one in call.members)
            await calls.save(tx, server_id, replace(call, members=asked, answers=answers))
    if theirs and (fight := await combats.of(tx, session)):
        await combats.save(tx, session, fight._replace(state=replace(fight.state, story=[], earlier=[])))
        await rows.delete_undo(tx, session_id)


def _names_logged(log: list[Written], member: int) -> set[str]:
    own = (line for line in log if line.member_id == member and line.kind in _NAMING)
    return {found[1] for line in own if (found := _NAMING[line.kind].fullmatch(line.text))}


def _redacted(line: Written, member: int, stand_in: int, prose: Prose) -> Written | None:
    line = line._replace(text=prose(line.text), secret_text=prose(line.secret_text))
    if line.text.startswith(f"{FORMER_MEMBER} acts: "):  # The words that they declared, logged when the round ran.
        return None
    if line.member_id != member:
        return line
    line = line._replace(member_id=stand_in, secret_text="")
    if line.kind in _MARKERS:
        return line._replace(text=_MARKERS[line.kind])
    if line.kind == Happening.AWARD:
        return line._replace(text=_AWARD_REASON.sub("Award: ", line.text))
    tells_of_others = line.kind == "combat" and any(name in line.text for name in prose.others)
    return line if tells_of_others or line.kind == Happening.FIGHT else None
