"""/combat and /parry."""

from cogs.combat.commands import CombatCommands
from cogs.combat.controls import TrackerControls
from cogs.combat.monsters import MonsterControls
from cogs.combat.parry import ParryCommand
from cogs.core.client import Client


async def setup(client: Client) -> None:
    for feature in (CombatCommands, TrackerControls, MonsterControls, ParryCommand):
        await client.add_cog(feature(client))
