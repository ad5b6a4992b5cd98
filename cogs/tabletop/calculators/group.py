"""/calc itself. Several classes add subcommands to it, and one cog inherits them all."""

from discord import app_commands

SHARE = "Show the channel"

group = app_commands.Group(
    name="calc",
    description="A DM's sums, with their working",
    allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
    allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
)
