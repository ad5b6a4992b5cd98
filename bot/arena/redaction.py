"""Removing a member's names and text from duels, the hosts' log, nights, tournaments and notices."""

import json
import re
from dataclasses import dataclass
from typing import Self

from bot.arena import repo
from bot.arena.moderation.rules import Act
from bot.arena.rules.state import EndingKind
from bot.core import names
from bot.core.errors import DAMAGE
from bot.core.redaction import FORMER_MEMBER, REMOVED, Json, NameReplacer, Redaction, compact_json, objects_in
from bot.db.hooks import Leaver
from bot.db.protocols import Reader, Transaction
from bot.db.tables import Table
from bot.matches.match_type import MatchJson
from bot.scheduler.repo import OUTBOX

FORMER_GUILD = "Former guild"
UNNAMED_TOURNAMENT = "Unnamed tournament"


@dataclass(frozen=True)
class MemberText:
    """A member's names and text in one server's Arena, which records may quote without having their id."""

    fighters: NameReplacer
    reasons: set[str]
    """The reasons logged for hosts' acts on a fighter or a tournament, by or about the member."""
    tournaments: dict[int, str]
    """By id, the names of those that the member called."""
    guild_ids: set[int]
    """The guilds that end with the member."""

    @classmethod
    async def load(cls, db: Reader, server_id: int, member: int) -> Self:
        own = {fighter.name for fighter in await repo.fighter_names(db, server_id, member)}
        others = await repo.other_fighter_names(db, server_id, member) - own
        longer = [other for other in others if any(name in other for name in own)]
        reasons, first_acts = set(), dict[int, Act]()
        for act in (await repo.host_log(db, server_id)).values():
            if act.why and member in (act.host_id, act.member_id) and (act.fighter_id or act.tournament_id):
                reasons.add(act.why)
            if act.tournament_id:
                first_acts.setdefault(act.tournament_id, act)
        called = {id_: act.tournament_name or "" for id_, act in first_acts.items() if act.host_id == member}
        return cls(NameReplacer(own, longer), reasons, called, await repo.guilds_ending_with(db, server_id, member))

    def search_terms(self) -> list[str]:
        terms = [str(guild_id) for guild_id in self.guild_ids]
        if self.reasons or self.tournaments:
            terms.append(json.dumps(EndingKind.CALLED_OFF))
        return terms

    def remove_from(self, match: MatchJson) -> None:
        competition = (match.state or {}).get("occasion") or {}
        for part in objects_in(list(match)):
            if part.get("guild_id") in self.guild_ids:
                part["name"] = FORMER_GUILD
            elif "reason" in part:
                part["reason"] = self.redact_sentence(part["reason"], competition.get("id"))

    def redact_sentence(self, text: str, tournament_id: int | None) -> str:
        """A cancellation has the tournament's name before a colon, and the host's reason after it."""
        if tournament_id in self.tournaments:
            text = text.replace(f" {self.tournaments[tournament_id]}: ", f" {UNNAMED_TOURNAMENT}: ", 1)
        for reason in self.reasons:
            if text.endswith(f": {reason}"):
                text = text.removesuffix(reason) + REMOVED
        return self.fighters.apply(text)


def redact_duel(match: MatchJson, redaction: Redaction) -> None:
    """Remove the member's poses, and their fighter's name and lines."""
    own = redaction.own_parts(list(match))
    seats = {part["seat"] for part in own if "seat" in part}
    for part in objects_in(list(match)):
        if part.get("type") == "posed" and part["seat"] in seats:
            part["text"] = redaction.remove(part["text"])
    for part in own:
        for key in part.keys() & {"pose", "text"}:
            part[key] = redaction.remove(part[key])
        if entrant := part.get("entrant"):
            entrant["stats"]["name"] = FORMER_MEMBER
            entrant["entrance"] = entrant["victory"] = ""


async def redact_arena(tx: Transaction, leaver: Leaver) -> None:
    server_id, member, _ = leaver
    text = await MemberText.load(tx, server_id, member)
    await _redact_host_log(tx, leaver, text)
    for table in (*repo.TABLES, OUTBOX):
        if table.document:
            await _redact_documents(tx, table, table.document, leaver, text)
    await repo.anonymise_fighters(tx, server_id, member, FORMER_MEMBER, names.key(FORMER_MEMBER))
    await repo.rename_disbanded_guilds(tx, server_id, member, FORMER_GUILD, names.key(FORMER_GUILD))


async def _redact_host_log(tx: Transaction, leaver: Leaver, text: MemberText) -> None:
    fighters = await repo.fighter_names(tx, leaver.server_id, leaver.member)
    for act_id, act in (await repo.host_log(tx, leaver.server_id)).items():
        what, why, tournament = act.what, act.why, act.tournament_name
        if tournament and act.tournament_id in text.tournaments:
            what = re.sub(rf" {re.escape(tournament)}(?=,|$)", f" {UNNAMED_TOURNAMENT}", what, count=1)
            tournament = UNNAMED_TOURNAMENT
        names_then = [one.name for one in fighters if one.since <= act.at <= (one.until or act.at)]
        rename = NameReplacer(names_then, text.fighters.kept).apply
        why = REMOVED if why and leaver.member in (act.host_id, act.member_id) else rename(why)
        redacted = act._replace(what=rename(what), why=why, tournament_name=rename(tournament) if tournament else None)
        if redacted != act:
            await repo.rewrite_host_log(tx, act_id, redacted)


async def _redact_documents(tx: Transaction, table: Table, column: str, leaver: Leaver, text: MemberText) -> None:
    has_sentences = table in (repo.TOURNAMENTS, OUTBOX)  # These may name the member without their id.
    found = await table.documents(tx, leaver.server_id, containing="" if has_sentences else str(leaver.member))
    for key, stored in found.items():
        try:
            document = json.loads(stored)
            if table is repo.TOURNAMENTS:
                _redact_tournament(key, document, text)
            elif table is OUTBOX and "text" in document:
                _redact_notice(document, text)
            redacted = compact_json(Redaction(leaver.member, leaver.stand_in).replace_member(document))
        except DAMAGE:
            redacted = _redact_damaged(stored, leaver, text)
        if redacted != stored:
            await table.overwrite(tx, column, key, redacted)


def _redact_tournament(tournament_id: int, tournament: Json, text: MemberText) -> None:
    if tournament_id in text.tournaments:
        tournament["charter"]["name"] = UNNAMED_TOURNAMENT
    if "called_off" in tournament:
        tournament["called_off"] = text.redact_sentence(tournament["called_off"], tournament_id)


def _redact_notice(notice: Json, text: MemberText) -> None:
    if name := text.tournaments.get(notice["venue_id"]):
        notice["text"] = NameReplacer([name], placeholder=UNNAMED_TOURNAMENT).apply(notice["text"])
    notice["text"] = text.redact_sentence(notice["text"], None)


def _redact_damaged(stored: str, leaver: Leaver, text: MemberText) -> str:
    """The rest of the document stays, since the operator may need it to settle a tournament's pot."""
    typed = (*text.fighters.names, *text.reasons, *text.tournaments.values())
    escaped = [compact_json(one)[1:-1] for one in typed]
    without_id = stored.replace(str(leaver.member), str(leaver.stand_in))
    return NameReplacer(escaped, text.fighters.kept, placeholder=REMOVED).apply(without_id)
