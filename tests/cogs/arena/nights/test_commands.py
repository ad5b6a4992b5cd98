"""One scheduled night of 24 members and no host, played by what its boards show."""

import re
from collections import Counter
from itertools import count, islice
from pathlib import Path

import pytest

from bot.app.offline import audit
from bot.dice import fair
from tests.cogs.arena.fights import exported, join_with_fighters, make_experienced
from tests.cogs.server import controls_of, pings_of, text_of

NAMES = [f"{first}{last}" for first in ("Al", "Bo", "Cy", "Di", "El", "Fa") for last in ("den", "mir", "ra", "wyn")]
BOARD = "⚔️ Arena night"
FEE, PURSE, TITHE, ROLEPLAY, JOURNEYMAN = 10, 50, 20, 15, 5
NO_SHOW, DRAW, DESERTED, POSED, RESTARTED = 2, 3, 5, 6, 9
"""The numbers of the fights in which these happen."""
ALL_HIGHEST = b"\xff" * 32


class Night:
    """Plays every member, and keeps its own account of what the rules owe them."""

    def __init__(self, server, members):
        self.server, self.members = server, dict(zip(NAMES, members, strict=True))
        self.gold, self.points, self.moved = Counter(dict.fromkeys(NAMES, 100)), Counter(), Counter()
        self.guild_of, self.bettors, self.gone = {}, [], set()
        self.fights, self.bets, self.results, self.upsets, self.promoted = {}, {}, {}, {}, set()
        self.seen, self.most_at_once = set(), 0

    async def watch_the_rings(self):
        last_two = {ring: list(islice(self.server.newest_first(ring), 2)) for ring in self.server.channel.threads}
        boards = [(ring, message) for ring, messages in last_two.items() for message in reversed(messages)]
        self.most_at_once = max(self.most_at_once, sum("Choose in secret" in text_of(board) for _, board in boards))
        for ring, board in boards:
            text = text_of(board)
            if board.id in self.seen or not controls_of(board):
                continue
            self.seen.add(board.id)
            if called := re.search(r"Fight (\d+): (\w+) vs (\w+)", text):
                self.fights[ring.id] = int(called[1]), called[2], called[3]
            number, *pair = self.fights[ring.id]
            present = [self.at(name, ring) for name in pair if name not in self.gone]
            if called:
                await self.answer_the_call(number, present)
            elif "Last bets" in text:
                await self.bet(number, pair, ring)
            elif "Choose in secret" in text:
                await self.move(number, pair, present, text)
            elif "did not press Ready" in text:
                await present[0].press("Pair me again")
            else:
                await self.settle(number, pair, ring, text)

    def at(self, name, channel):
        self.members[name].channel = channel
        return self.members[name]

    async def answer_the_call(self, number, present):
        for member in present[:1] if number == NO_SHOW else present:
            await member.press("Ready")

    async def bet(self, number, pair, ring):
        """Two back the first fighter with 1 and 2 gp, and one backs the second with 4."""
        self.bets[number] = []
        for name, side, stake in zip(self.bettors, (0, 0, 1), (1, 2, 4), strict=True):
            answer = await self.at(name, ring).slash("arena bet", fighter=pair[side], gold=stake)
            if f"You have **{stake} gp**" in answer.text:
                self.bets[number].append((name, pair[side], stake))
            else:
                assert re.search("own side|already in a fight", answer.text), answer.text

    async def move(self, number, pair, present, text):
        round_ = int(re.search(r"\*\*Round (\d+)\*\* ·", text)[1])
        if (number, round_) == (DESERTED, 3):
            self.gone.add(pair[1])
            self.server.guild.remove_member(present.pop().actor)
        if (number, round_) == (POSED, 1):
            await present[0].submit(await present[0].press("Pose"), "bows to the stands")
        for member, name in zip(present, pair, strict=False):
            if f"⏳ **{name}**" in text:
                stands_by = number == DESERTED
                await member.press("Pass" if stands_by else "Advance" if "· missile range" in text else "Attack")
            if (number, round_, name) == (RESTARTED, 2, pair[0]):
                await self.server.restart(downtime=90)

    async def settle(self, number, pair, ring, text):
        won = re.search(r"🏆 (\w+) wins", text)
        winners = [won[1]] if won else pair
        self.results[number] = f"**{won[1]}** beat {pair[pair[0] == won[1]]}" if won else " drew with ".join(pair)
        for name in pair:
            self.pay(self.guild_of.get(name, name), -FEE, "in fees")
        for name in winners:
            self.pay(name, PURSE, "in purses")
            if guild := self.guild_of.get(name):
                self.pay(guild, TITHE, "in tithes")
                self.gold[name] -= TITHE
        self.pay_bets(self.bets[number], winners)
        if won:
            self.score(number, won[1], pair[pair[0] == won[1]], text)
        if number == POSED:
            for voter in [name for name in self.bettors if name not in pair][:2]:
                await self.at(voter, ring).press(f"Vote for {pair[0]}")
            self.pay(pair[0], ROLEPLAY, "for roleplay")
        for name in set(pair) - self.gone:
            answer = await self.at(name, ring).press("Pair me again")
            if "takes no new fights" not in answer.text:
                assert ("rests until the night ends" in answer.text) == (not won or name != won[1]), answer.text

    def pay(self, name, gold, heading):
        self.gold[name] += gold
        self.moved[heading] += abs(gold)

    def pay_bets(self, bets, winners):
        pool, backing = sum(stake for *_, stake in bets), Counter()
        for _, backed, stake in bets:
            backing[backed] += stake
        for name, backed, stake in bets:
            self.pay(name, -stake, "in bets")
            share = pool * stake // backing[backed] // len(winners) if backed in winners else 0
            self.gold[name] += share if len(backing) == 2 else stake

    def score(self, number, winner, loser, text):
        self.upsets[number] = self.points[loser] - self.points[winner]
        earned = re.search(r"(\d) bonus point", text)
        before = self.points[winner]
        self.points[winner] += int(earned[1]) if earned else 0
        if before < JOURNEYMAN <= self.points[winner]:
            self.promoted.add(winner)


def fix_the_dice(randomness):
    """From here on the seeds count up, and one fight rolls nothing but highest faces, which is a draw."""
    numbers = count(1)
    randomness.token_bytes = lambda size: ALL_HIGHEST if (number := next(numbers)) == DRAW else number.to_bytes(size)
    randomness.face = lambda seed, n, sides: sides if seed == ALL_HIGHEST else fair.face(seed, n, sides)


@pytest.mark.long
async def test_a_scheduled_night_runs_itself(server, host, scripted_rules, randomness):
    members = await join_with_fighters(server, *NAMES)
    night = Night(server, members)
    night.bettors = NAMES[-3:]
    await make_experienced(*members[-3:])
    night.gold.subtract(dict.fromkeys(night.bettors, 2 * FEE))
    for guild, leader, joiners in (("Owls", NAMES[-1], NAMES[0:2]), ("Foxes", NAMES[-2], NAMES[6:8])):
        await night.members[leader].slash("guild found", name=guild)
        await night.members[leader].slash("guild give", gold=40)
        night.gold.update({guild: 40, leader: -40})
        for name in joiners:
            await night.members[leader].slash("guild invite", member=night.members[name])
            await night.members[name].press(f"Join {guild}")
        night.guild_of |= dict.fromkeys([leader, *joiners], guild)
    # simcord's clock starts on a Thursday at midnight UTC.
    await host.slash("host schedule", weekday="Thursday", time="1:16", timezone="Berlin", hours=1)
    fix_the_dice(randomness)

    await server.wait(65)
    assert "The call for fights is" in server.said(BOARD)
    for member in members:
        await member.press("Join")
    await server.wait(15 * 60)
    assert len(server.channel.threads) == 4
    assert "`5` Cyden vs Cymir" in server.said(BOARD)
    assert pings_of(server.latest("is next")) == [member.id for member in members[8:10]]
    deleted = server.latest(BOARD)
    server.env.backend.delete_message(server.channel.id, deleted.id)

    for _ in range(180):
        await night.watch_the_rings()
        await server.wait(10)
    assert server.latest(BOARD).id != deleted.id
    assert "No more fights are called" in server.said(BOARD)
    assert "In the rings" not in server.said(BOARD)
    await server.idle(minutes=30)

    assert server.said("The night is over")
    assert night.most_at_once == 4
    assert len(night.results) >= 20
    assert "drew with" in night.results[DRAW]
    report = server.said("The night's report")
    assert f"{len(night.results)} fights · 23 fighters · 1 no-show\n" in report
    assert night.promoted
    assert set(re.findall(r"\*\*(\w+)\*\* is now", report)) == night.promoted
    upset = max(sorted(night.upsets), key=night.upsets.get)
    assert f"Biggest upset: {night.results[upset]}, from {night.upsets[upset]} point" in report
    assert len(night.moved) == 5
    for heading, gold in night.moved.items():
        assert f"{gold} gp {heading}" in report
    reader = night.at(NAMES[0], server.channel)
    pages = [report, (await reader.press("Next")).text, (await reader.press("Next")).text]
    listed = re.findall(
        r"^(?:\*\*\w+\*\* beat|\w+ drew with) \w+$", "\n".join(pages[: -(-len(night.results) // 10)]), re.MULTILINE
    )
    assert listed == [night.results[number] for number in sorted(night.results)]

    for name in set(NAMES) - night.gone:
        sheet = await exported(night.at(name, server.channel))
        assert (sheet["gold"], sheet["rank_points"]) == (night.gold[name], night.points[name]), name
    for guild in ("Owls", "Foxes"):
        assert f"**{night.gold[guild]} gp** in the treasury" in (await reader.slash("guild show", name=guild)).text
    assert (await audit(Path(server.config.database), randomness.face)).problems == []
