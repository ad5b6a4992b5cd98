"""/combat and /parry."""

from cogs.core.client import Client
from cogs.tabletop.combat.commands import CombatCommands
from cogs.tabletop.combat.controls import TrackerControls
from cogs.tabletop.combat.monsters import MonsterControls
from cogs.tabletop.combat.parry import ParryCommand


async def setup(client: Client) -> None:
    for feature in (CombatCommands, TrackerControls, MonsterControls, ParryCommand):
        await client.add_cog(feature(client))
