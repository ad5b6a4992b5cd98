"""Taking a member out of a session's log, a batch of lines at a time."""

import json
import re
from collections.abc import Collection

from bot.core.redaction import NameReplacer
from bot.db.protocols import Reader, Transaction
from bot.tabletop.characters import repo as character_repo
from bot.tabletop.characters.rules import Owner
from bot.tabletop.checks.rules import TRAITS, Check, Trait, TraitKind
from bot.tabletop.combat.privacy import CombatRedaction
from bot.tabletop.rules.sheet import Character
from bot.tabletop.sessions import repo as session_repo
from bot.tabletop.sessions.models import EntryKind, Session
from bot.tabletop.sessions.privacy import repo
from bot.tabletop.sessions.privacy.repo import Written
from bot.tabletop.sessions.seats import RENAME, party
from bot.tabletop.systems.registry import profile_of
from bot.tabletop.tables import repo as table_repo
from bot.tabletop.tables.rules.catalog import BUILT_IN_LISTINGS

SOME_SKILL = Trait(TraitKind.SKILL, "skill")

_MARKERS: dict[str, str] = {EntryKind.PAUSE: "Paused.", EntryKind.RESUME: "Resumed."}
"""A recap needs these lines to add up the time played."""
_AWARD_REASON = re.compile(r"^Award \(.*\): ")
# A character may have been renamed since, and then only these lines have the old name.
_NAMING = {
    EntryKind.SESSION.value: re.compile(r".* joins as (.+)\."),
    "sheet": re.compile(r"(.+?): .*"),
    RENAME: re.compile(r"(.+) is now called (.+)\."),
}
_BECOMES_DM = re.compile(r" starts the session as its DM| takes over as DM")


class LogRedaction:
    """It remembers how far it has come, so that the last transaction has only the newest lines to do.

    The member's lines that it learns names from are left for the caller to strike last, so it can begin again
    after a crash.
    """

    def __init__(self, member: int, stand_in: int) -> None:
        self._member, self._stand_in = member, stand_in
        self._learnt = self._rewritten = self._rolls_checked = 0
        """The ids of lines."""
        self._quoting: list[tuple[str, bool]] = []
        self._names: set[str] = set()
        self._others: set[str] = set()
        self.fights = CombatRedaction(member)
        self.took_part = self.was_dm = False
        self.skills: set[Trait] = set()
        """Those that only the member's sheets have, which anyone at the table could roll."""

    @property
    def may_have_fought(self) -> bool:
        return bool(self._names) or self.was_dm or self.fights.has_acted

    async def learn(self, db: Reader, session: Session) -> None:
        """What is the member's, from the cast, the sheets and the lines so far."""
        member, cast = self._member, await session_repo.participants(db, session.id)
        self._names |= {part.name for part in cast if part.member_id == member}
        self._others = {part.name for part in cast if part.member_id != member}
        self.was_dm |= session.dm_id == member
        self.took_part |= self.may_have_fought or await repo.has_written(db, session.server_id, session.id, member)
        while self.took_part and (batch := await repo.log(db, session.id, self._learnt)):
            for line in batch:
                self._learn_from(line)
            self._learnt = batch[-1].id
        if self._names:
            owned = await character_repo.owned_by(db, Owner(session.server_id, member))
            rest = [character for player, character in (await party(db, session)).items() if player != member]
            self._names |= {character.name for character in owned}
            self.skills = _skills(owned) - _skills(rest) - set(TRAITS)
        self.fights.set_names(self._names, self._others)

    async def step(self, tx: Transaction, session: Session) -> bool:
        """Redacts the next batch. Returns whether there was one."""
        return await self._strike_old_rolls(tx, session) or await self._rewrite(tx, session)

    def _learn_from(self, line: Written) -> None:
        if line.kind == EntryKind.COMBAT:
            self.fights.learn(line)
        elif line.member_id == self._member and line.kind in _NAMING:
            self.was_dm |= bool(_BECOMES_DM.search(line.text))
            if found := _NAMING[line.kind].fullmatch(line.text):
                self._names.update(found.groups())

    async def _strike_old_rolls(self, tx: Transaction, session: Session) -> bool:
        """Such a line names only its table. One that is gone may have been the member's, if they were there."""
        batch = await repo.unattributed_rolls(tx, session.id, self._rolls_checked)
        for line_id, roller, beginning in batch:
            self._quoting = self._quoting or await _tables_quoting(tx, session.server_id, self._member)
            folded = beginning.casefold()
            verdicts = [quotes for start, quotes in self._quoting if folded.startswith(start)]
            if roller == self._member or (any(verdicts) if verdicts else self.took_part):
                await repo.strike(tx, line_id)
            self._rolls_checked = line_id
        return bool(batch)

    async def _rewrite(self, tx: Transaction, session: Session) -> bool:
        if self._rewritten >= self._learnt:
            return False
        batch = [line for line in await repo.log(tx, session.id, self._rewritten) if line.id <= self._learnt]
        for line in batch:
            if line.member_id == self._member and (line.kind in _NAMING or self.fights.is_entrance(line)):
                continue
            kept = self._redacted(line)
            if kept is None:
                await repo.strike(tx, line.id)
            elif kept != line:
                await repo.rewrite(tx, kept)
        self._rewritten = batch[-1].id if batch else self._learnt
        return True

    def _renamed(self, text: str) -> str:
        for skill in self.skills:
            text = text.replace(Check(skill).name, Check(SOME_SKILL).name)
        return NameReplacer(self._names, self._others).apply(text)

    def _redacted(self, line: Written) -> Written | None:
        if line.kind in (EntryKind.COMBAT, EntryKind.FIGHT):
            kept = self.fights.redact_line(line) if self.may_have_fought else line
        else:
            kept = line._replace(text=self._renamed(line.text), secret_text=self._renamed(line.secret_text))
        return _disowned(kept, self._stand_in, self._others) if kept and kept.member_id == self._member else kept


async def _tables_quoting(db: Reader, server_id: int, member: int) -> list[tuple[str, bool]]:
    """How a line on each table begins, and whether that table is the member's or leads to one that is."""
    listings, references = await table_repo.in_server(db, server_id), await table_repo.references(db, server_id)
    named = {each: json.loads(references[each.id]).keys() for each in listings}
    found = new = {each for each in listings if each.owner_id == member}
    while keys := {each.name_key for each in new}:
        new = {each for each in listings if each not in found and not named[each].isdisjoint(keys)}
        found = found | new
    return [(f"Rolled on {each.name}: ".casefold(), each in found) for each in listings + BUILT_IN_LISTINGS]


def _skills(of: list[Character]) -> set[Trait]:
    return {Trait(TraitKind.SKILL, skill) for character in of for skill in profile_of(character.sheet).skills}


def _disowned(line: Written, stand_in: int, others: Collection[str]) -> Written | None:
    """What stays of one of the member's own lines."""
    line = line._replace(member_id=stand_in, secret_text="")
    if line.kind in _MARKERS:
        return line._replace(text=_MARKERS[line.kind])
    if line.kind == EntryKind.AWARD:
        return line._replace(text=_AWARD_REASON.sub("Award: ", line.text))
    tells_of_others = line.kind == EntryKind.COMBAT and any(name in line.text for name in others)
    return line if tells_of_others or line.kind == EntryKind.FIGHT else None
