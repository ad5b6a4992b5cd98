"""Taking a member out of a DM's session. What tells of the other players stays."""

import json
from copy import deepcopy
from dataclasses import replace

from bot.core.errors import DAMAGE
from bot.core.redaction import FORMER_MEMBER
from bot.db.hooks import Leaver
from bot.db.protocols import Transaction
from bot.db.store import Store
from bot.tabletop.checks import repo as check_repo
from bot.tabletop.checks.rules import Check, Trait
from bot.tabletop.combat import repo as combat_repo
from bot.tabletop.combat.service import Combats
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.log import repo as session_log_repo
from bot.tabletop.sessions.models import Entry, Session
from bot.tabletop.sessions.privacy import repo
from bot.tabletop.sessions.privacy.log_redaction import SOME_SKILL, LogRedaction
from bot.tabletop.sessions.seats import RENAME, UNTITLED


async def leave_session(tx: Transaction, fights: Combats, session: Session, member: int, now: int) -> None:
    """A session ends with its DM, since it is not for the bot to show anyone else their secrets."""
    if (fight := await combat_repo.get(tx, session)) and (own := fight.state.played_by(member)):
        # The fight may be the last to know this name of the character.
        await session_log_repo.add(
            tx, session, Entry(member, RENAME, f"{own.name} is now called {FORMER_MEMBER}."), now
        )
    if session.dm_id == member:
        await session_repo.save(tx, replace(session, ended_at=now))
        await combat_repo.delete(tx, session)
    else:
        await fights.withdraw(tx, session, member)


async def redact_log(store: Store, session_id: int, leaver: Leaver) -> LogRedaction | None:
    """The bulk of the work, in short transactions, since a log may be huge. Give the result to `redact_session`."""
    server_id, member, stand_in = leaver
    log = LogRedaction(member, stand_in)
    try:
        if session := await session_repo.get(store.reader, server_id, session_id):
            await log.learn(store.reader, session)
            while True:
                async with store.transaction(server_id) as tx:
                    if not await log.step(tx, session):
                        break
    except DAMAGE:
        return None  # The last transaction deals with damage.
    return log


async def redact_session(tx: Transaction, session_id: int, leaver: Leaver, begun: LogRedaction | None) -> None:
    server_id, member, stand_in = leaver
    session = await session_repo.get(tx, server_id, session_id)
    assert session
    log = deepcopy(begun) or LogRedaction(member, stand_in)  # A copy, since this may be rolled back and tried again.
    await log.learn(tx, session)
    if await repo.first_writer(tx, session_id) == member:
        session = replace(session, title=UNTITLED)
    while await log.step(tx, session):
        pass
    await repo.strike_the_rest(tx, server_id, session_id, member)
    if session.dm_id == member:
        session = replace(session, dm_id=stand_in)
        await repo.delete_calls(tx, session_id)
    await session_repo.save(tx, session)
    await repo.recast(tx, session_id, member, stand_in, FORMER_MEMBER)
    for call_id in await repo.calls_with(tx, session_id, str(member)):
        if call := await check_repo.get(tx, server_id, call_id):
            answers = {one: answer for one, answer in call.answers.items() if one != member}
            asked = tuple(stand_in if one == member else one for one in call.members)
            await check_repo.save(tx, server_id, replace(call, members=asked, answers=answers))
    for skill in log.skills:
        await _redact_skill(tx, session, skill)
    if log.may_have_fought and (fight := await combat_repo.get(tx, session)):
        log.fights.redact_state(fight.state, was_dm=log.was_dm)
        await combat_repo.save(tx, session, fight)
        await repo.delete_undo(tx, session_id)


async def _redact_skill(tx: Transaction, session: Session, skill: Trait) -> None:
    await repo.replace_in_envelopes(tx, session.id, Check(skill).name, Check(SOME_SKILL).name)
    for call_id in await repo.calls_with(tx, session.id, json.dumps(skill.key, ensure_ascii=False)):
        if (call := await check_repo.get(tx, session.server_id, call_id)) and call.check.trait == skill:
            await check_repo.save(tx, session.server_id, replace(call, check=replace(call.check, trait=SOME_SKILL)))
