"""Taking a member out of the Arena's records: fighters, guilds, the hosts' log, nights, tournaments and notices."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.arena.privacy import repo
from bot.arena.privacy.repo import Logged
from bot.core import names
from bot.core.errors import DAMAGE
from bot.core.redaction import FORMER_GUILD, FORMER_MEMBER, REMOVED, UNNAMED_TOURNAMENT, Prose, Redaction
from bot.db.protocols import Reader, Transaction
from bot.matches.privacy.redaction import dumped
from bot.privacy.repo import holdings

_SENTENCES = {"errands": "text", "tournaments": "called_off"}
"""By table, where its documents may name a member without their id."""
_CALLED = re.compile(r"(called the tournament )(.+)(, at \d+ gp)")
_TOURNAMENT_ACTS = (
    _CALLED,
    re.compile(r"(opened the check-in of |started )(.+)()"),
    re.compile(r"(cancelled )(.+)(, with all fees returned)"),
)


class _Called(NamedTuple):
    """A tournament that the member named."""

    id: int
    name: str


async def arena_prose(db: Reader, server_id: int, member: int) -> Prose:
    theirs = {tenure.name for tenure in await repo.tenures(db, server_id, member)}
    others = await repo.others_names(db, server_id, member) - theirs
    log = await repo.host_log(db, server_id)
    acts = [act for act in log if member in (act.host_id, act.member_id)]
    reasons = {act.why for act in acts if act.why and act.what.startswith("cancelled ")}
    called = {one.name for _, one in _with_tournaments(log, await repo.tournament_ids(db, server_id), member) if one}
    return Prose(theirs, [one for one in others if any(name in one for name in theirs)], reasons, tournaments=called)


async def redact_arena(tx: Transaction, server_id: int, member: int, stand_in: int, prose: Prose) -> None:
    called = await _redact_host_log(tx, server_id, member, prose)
    for column in holdings.DOCUMENTS:
        naming = "" if column.table in _SENTENCES else str(member)
        for key, stored in (await holdings.documents(tx, column, server_id, naming)).items():
            redaction = Redaction(member, stand_in, prose)
            try:
                redacted = _redacted(column.table, key, stored, redaction, called)
            except DAMAGE:
                redacted = _redacted_as_text(stored, redaction)
            if redacted != stored:
                await holdings.save_document(tx, column, key, redacted)
    await repo.rename_fighters(tx, server_id, member, FORMER_MEMBER, names.key(FORMER_MEMBER))
    await repo.rename_guilds(tx, server_id, member, FORMER_GUILD, names.key(FORMER_GUILD))


def _redacted(table: str, key: int, stored: str, redaction: Redaction, called: dict[int, str]) -> str:
    document = json.loads(stored)
    if table == "tournaments" and key in called:
        document["charter"]["name"] = UNNAMED_TOURNAMENT
    if table == "errands" and "text" in document and (name := called.get(document["venue_id"])):
        document["text"] = Prose([name], placeholder=UNNAMED_TOURNAMENT)(document["text"])
    if (sentence := _SENTENCES.get(table)) and sentence in document:
        document[sentence] = redaction.prose(document[sentence])
    return dumped(redaction.applied_to(document))


def _redacted_as_text(stored: str, redaction: Redaction) -> str:
    """The rest of a damaged document stays, since the operator may need it to settle a tournament's pot."""
    prose = redaction.prose
    typed = [dumped(words)[1:-1] for words in (*prose.names, *prose.reasons, *prose.tournaments)]
    without_id = stored.replace(str(redaction.member), str(redaction.stand_in))
    return Prose(typed, prose.others, placeholder=REMOVED)(without_id)


async def _redact_host_log(tx: Transaction, server_id: int, member: int, prose: Prose) -> dict[int, str]:
    """Returns the names that the member gave to tournaments, by id."""
    tenures, log = await repo.tenures(tx, server_id, member), await repo.host_log(tx, server_id)
    called = {}
    for act, tournament in _with_tournaments(log, await repo.tournament_ids(tx, server_id), member):
        what = act.what
        if tournament:
            called[tournament.id] = tournament.name
            if found := next(filter(None, (pattern.fullmatch(what) for pattern in _TOURNAMENT_ACTS)), None):
                what = f"{found[1]}{UNNAMED_TOURNAMENT}{found[3]}"
        borne = [one.name for one in tenures if one.since <= act.at <= (one.until or act.at)]
        then = Prose(borne, prose.others)
        why = act.why and REMOVED if member in (act.host_id, act.member_id) else then(act.why)
        name = act.tournament_name and (UNNAMED_TOURNAMENT if tournament else then(act.tournament_name))
        if (redacted := act._replace(what=then(what), why=why, tournament_name=name)) != act:
            await repo.reword(tx, redacted)
    return called


def _with_tournaments(log: list[Logged], ids: list[int], member: int) -> Iterator[tuple[Logged, _Called | None]]:
    """Each act, with the server's latest tournament at the time if the member called it. Only this log says who did."""
    latest = None
    for act in log:
        if found := _CALLED.fullmatch(act.what):
            id_ = max((one for one in ids if one < act.id), default=0)
            latest = _Called(id_, found[2]) if act.host_id == member else None
        yield act, latest
