"""A finished match's log as an export. These are jobs for a worker, since play can make a log of any length."""

import json
from typing import Any, NamedTuple

from bot.dice import fair
from bot.matches.archive.export import Die, EventJson, Export, link_faces_to_dice, write
from bot.matches.archive.verification import Verdict, is_same_match, verify
from bot.matches.match import draws_in
from bot.matches.match_type import MatchTypeClass
from bot.matches.repo import LogRow, MatchRow


class Transcript(NamedTuple):
    row: MatchRow
    state: Any
    players: list[str]
    log: list[LogRow]
    match_type: MatchTypeClass

    @property
    def size(self) -> int:
        return sum(len(entry.action) + len(entry.events) for entry in self.log)


class Report(NamedTuple):
    verdict: Verdict
    file: tuple[str, bytes]


def export_of(transcript: Transcript) -> Export:
    dice: list[Die] = []
    events: list[EventJson] = []
    match_type = transcript.match_type
    for entry in transcript.log:
        draws = draws_in(entry)
        new_events = [match_type.export_event(transcript.state, event) for event in json.loads(entry.events)]
        link_faces_to_dice(new_events, draws)
        dice += [Die(**draw._asdict()) for draw in draws]
        events += new_events
    row = transcript.row
    seal = fair.seal(bytes.fromhex(row.seed))
    return Export(
        game=row.game, match=str(row.id), players=transcript.players, seal=seal, seed=row.seed, dice=dice, events=events
    )


def build_report(transcript: Transcript, first_seal: str | None) -> Report:
    export = export_of(transcript)
    return Report(verify([transcript.match_type], export, first_seal), (export.filename, write(export)))


def matches_record(file: bytes, ours: Transcript) -> bool:
    return is_same_match(file, export_of(ours))
