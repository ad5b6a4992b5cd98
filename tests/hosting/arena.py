"""Hosting on a real database, with a clock that tests set and no Discord."""

from bot.games.arena.actions import Choose, Forfeit, Ready
from bot.games.arena.state import Terms
from bot.hosting.presenter import Placement
from bot.hosting.services import Hosting
from tests.games.arena.ring import PASS

SERVER, CHANNEL = 7, Placement(70)
RANKED = Terms(start_at_melee=True)


class Stage:
    """A presenter that notes what it was shown."""

    def __init__(self):
        self.shown, self.stalls = [], 0

    async def stall(self):
        self.stalls += 1

    async def present(self, match, before):
        self.shown.append(match)
        return None if match.page == match.shown_page else Placement(70, None, len(self.shown))


class Arena:
    def __init__(self, store):
        self.store, self.now, self.stage = store, 1_800_000_000, Stage()
        self.restart()

    def restart(self):
        self.hosting = Hosting(self.store, lambda: self.now)

    @property
    def last(self):
        return self.stage.shown[-1]

    async def create(self, member, name=None, class_name="Warrior"):
        return await self.hosting.fighters.create(SERVER, member, name or f"Fighter {member}", class_name)

    async def fighter(self, member):
        return await self.hosting.fighters.own(SERVER, member)

    async def act(self, ref, action, step=None):
        await self.hosting.matches.act(ref, step, action, self.stage)

    async def challenge(self, member, opponent, terms=RANKED):
        await self.hosting.duels.challenge(SERVER, CHANNEL, member, opponent, terms, self.stage)
        return self.last.ref

    async def accept(self, ref, member):
        await self.hosting.duels.accept(ref, None, member, self.stage)

    async def begin(self, member=1, opponent=2, terms=RANKED):
        ref = await self.challenge(member, opponent, terms)
        await self.accept(ref, opponent)
        await self.act(ref, Ready(member))
        await self.act(ref, Ready(opponent))
        return ref

    async def walk_over(self, winner, loser, rounds=0):
        """A fight that the loser forfeits after so many quiet rounds."""
        ref = await self.begin(winner, loser)
        for member in (winner, loser) * rounds:
            await self.act(ref, Choose(member, PASS))
        await self.act(ref, Forfeit(loser))

    async def wait(self, seconds):
        self.now += seconds
        for ref in await self.hosting.timekeeper.claim_due(lambda _: True):
            await self.hosting.timekeeper.expire(ref, self.stage)
