"""Taking a member out of the Arena's records: fighters, guilds, the hosts' log, nights, tournaments and notices."""

import json

from bot.hosting import names
from bot.hosting.privacy.match_redaction import dumped
from bot.hosting.redaction import FORMER_GUILD, FORMER_MEMBER, REMOVED, Prose, Redaction
from bot.store.privacy import arena_records as rows
from bot.store.privacy import holdings
from bot.store.session import Reader, Transaction

_SENTENCES = {"errands": "text", "tournaments": "called_off"}
"""By table, where its documents may name a member without their id."""


async def arena_prose(db: Reader, server_id: int, member: int) -> Prose:
    theirs = {tenure.name for tenure in await rows.tenures(db, server_id, member)}
    others = await rows.others_names(db, server_id, member) - theirs
    acts = [act for act in await rows.host_log(db, server_id) if member in (act.host_id, act.member_id)]
    reasons = {act.why for act in acts if act.why and act.what.startswith("cancelled ")}
    return Prose(theirs, [other for other in others if any(name in other for name in theirs)], reasons)


async def redact_arena(tx: Transaction, server_id: int, member: int, stand_in: int, prose: Prose) -> None:
    await _redact_host_log(tx, server_id, member, prose)
    for column in holdings.DOCUMENTS:
        sentence = _SENTENCES.get(column.table)
        for key, stored in (await holdings.documents(tx, column, server_id, "" if sentence else str(member))).items():
            document = json.loads(stored)
            if sentence in document:
                document[sentence] = prose(document[sentence])
            if (redacted := dumped(Redaction(member, stand_in).applied_to(document))) != stored:
                await holdings.save_document(tx, column, key, redacted)
    await rows.rename_fighters(tx, server_id, member, FORMER_MEMBER, names.key(FORMER_MEMBER))
    await rows.rename_guilds(tx, server_id, member, FORMER_GUILD, names.key(FORMER_GUILD))


async def _redact_host_log(tx: Transaction, server_id: int, member: int, prose: Prose) -> None:
    tenures = await rows.tenures(tx, server_id, member)
    for act in await rows.host_log(tx, server_id):
        borne = [one.name for one in tenures if one.since <= act.at <= (one.until or act.at)]
        then = Prose(borne, prose.others)
        why = act.why and REMOVED if member in (act.host_id, act.member_id) else then(act.why)
        if (redacted := act._replace(what=then(act.what), why=why)) != act:
            await rows.reword(tx, redacted)
