"""/character itself. Several classes add subcommands to it, and one cog inherits them all."""

from discord import app_commands

group = app_commands.Group(name="character", description="Roll and keep characters for tabletop games")
