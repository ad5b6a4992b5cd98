"""Taking a member out of a DM's session. What tells of the other players stays."""

import json
from copy import deepcopy
from dataclasses import replace

from bot.hosting.evening.combats import Combats
from bot.hosting.evening.seats import RENAME, UNTITLED
from bot.hosting.privacy.combat_redaction import redact_combat
from bot.hosting.privacy.log_redaction import SOME_SKILL, LogRedaction
from bot.hosting.recovery import DAMAGE
from bot.hosting.redaction import FORMER_MEMBER
from bot.store import calls, combats, session_log, sessions
from bot.store.database import Store
from bot.store.privacy import session_records as rows
from bot.store.session import Transaction
from bot.store.session_log import Entry
from bot.store.sessions import Session
from bot.tabletop.checks import Check, Trait


async def leave_session(tx: Transaction, fights: Combats, session: Session, member: int, now: int) -> None:
    """A session ends with its DM, since it is not for the bot to show anyone else their secrets."""
    if (fight := await combats.of(tx, session)) and (own := fight.state.played_by(member)):
        # The fight may be the last to know this name of the character.
        await session_log.add(tx, session, Entry(member, RENAME, f"{own.name} is now called {FORMER_MEMBER}."), now)
    if session.dm_id == member:
        await sessions.save(tx, replace(session, ended_at=now))
        await combats.delete(tx, session)
    else:
        await fights.withdraw(tx, session, member)


async def redact_log(store: Store, server_id: int, session_id: int, member: int, stand_in: int) -> LogRedaction | None:
    """The bulk of the work, in short transactions, since a log may be huge. Give the result to `redact_session`."""
    log = LogRedaction(member, stand_in)
    try:
        if session := await sessions.get(store.reader, server_id, session_id):
            await log.learn(store.reader, session)
            while True:
                async with store.transaction(server_id) as tx:
                    if not await log.step(tx, session):
                        break
    except DAMAGE:
        return None  # The last transaction deals with damage.
    return log


async def redact_session(
    tx: Transaction, server_id: int, session_id: int, member: int, stand_in: int, begun: LogRedaction | None = None
) -> None:
    session = await sessions.get(tx, server_id, session_id)
    assert session
    log = deepcopy(begun) or LogRedaction(member, stand_in)  # A copy, since this may be rolled back and tried again.
    await log.learn(tx, session)
    if await rows.first_writer(tx, session_id) == member:
        session = replace(session, title=UNTITLED)
    while await log.step(tx, session):
        pass
    await rows.strike_the_rest(tx, server_id, session_id, member)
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
    for skill in log.skills:
        await _redact_skill(tx, session, skill)
    if log.may_have_fought and (fight := await combats.of(tx, session)):
        redact_combat(fight.state, log.words, log.monsters, was_dm=log.was_dm or bool(log.monsters))
        await combats.save(tx, session, fight)
        await rows.delete_undo(tx, session_id)


async def _redact_skill(tx: Transaction, session: Session, skill: Trait) -> None:
    await rows.replace_in_envelopes(tx, session.id, Check(skill).name, Check(SOME_SKILL).name)
    for call_id in await rows.calls_with(tx, session.id, json.dumps(skill.key, ensure_ascii=False)):
        if (call := await calls.get(tx, session.server_id, call_id)) and call.check.trait == skill:
            await calls.save(tx, session.server_id, replace(call, check=replace(call.check, trait=SOME_SKILL)))
