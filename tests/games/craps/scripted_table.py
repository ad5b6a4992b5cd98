"""A table that tests play by hand, and that goes from one hand to the next as the runtime would."""

from dataclasses import replace

from bot.games.craps.rules.bets import OddsLimit, bet_by_key
from bot.games.craps.rules.game import Craps, next_hand
from bot.games.craps.rules.state import Action, Table
from tests.scripted_dice import Script

ADA, BEN, CY = 1, 2, 3


def faces_of(total):
    """The easy way, where there is one."""
    return max(1, total - 6), min(6, total - 1)


class ScriptedTable:
    def __init__(self, *players, odds="3-4-5x"):
        self.table, self.ended = Table(ADA, OddsLimit(odds)), []
        for player in players or [ADA]:
            self.do("join", player)

    def do(self, type_, player=ADA, *, dice=(), **details):
        script = Script(*dice)
        self.table, events = Craps().apply(self.table, Action(type_, player, f"P{player}", **details), script)
        assert not script.left
        if self.table.ending:
            self.ended.append(self.table)
            self.table = next_hand(self.table) or self.table
        return events

    def bet(self, key, stake=10, player=ADA):
        self.do("bet", player, bet=bet_by_key(key), stake=stake)

    def roll(self, *rolls):
        """Each is a total or two faces. Returns what the last one decided."""
        for roll in rolls:
            events = self.do("roll", self.table.shooter, dice=faces_of(roll) if isinstance(roll, int) else roll)
        return {event.bet.key: event.net for event in events[1:]}

    def give(self, chips, player=ADA):
        self.table = self.table.with_seat(replace(self.table.seat(player), chips=chips))

    def chips(self, player=ADA):
        return self.table.seat(player).chips

    def bets(self, player=ADA):
        return {bet.key: stake for bet, stake in self.table.seat(player).wagers}
