"""Writes docs/commands.md from the commands that the bot sends to Discord."""

import asyncio
from pathlib import Path
from unittest.mock import Mock

import discord
from discord import app_commands

from bot.app.client import Critfizzle
from bot.app.games import GAMES, MATCH_TYPES
from bot.app.wiring import add_cogs
from bot.core.config import Config
from bot.services import Services
from tests.docs.markdown import table

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

<!-- `make docs` writes this page. -->

An option in **bold** is required. Unless it says otherwise, a command is for any member, in a server."""
KINDS = {
    "string": "Text",
    "integer": "A number",
    "boolean": "True or False",
    "user": "A member",
    "attachment": "A file",
}


async def loaded_bot():
    """With its cogs, but no database and no connection."""
    bot = Critfizzle(Config())
    await add_cogs(bot, Services(Mock(), MATCH_TYPES, clock=lambda: 0), GAMES)
    bot.get_cog("SchedulerCog").tick.cancel()
    return bot


def commands_of(bot):
    return [command for command in bot.tree.walk_commands() if isinstance(command, app_commands.Command)]


def takes(option):
    if option.choices:
        return ", ".join(str(choice.name) for choice in option.choices)
    kind = option.type.name
    if kind == "integer" and None not in (option.min_value, option.max_value):
        return f"{option.min_value:,} to {option.max_value:,}"
    return KINDS.get(kind, f"A {kind}") + (", with suggestions" if option.autocomplete else "")


def reach(command):
    top, notes = command.root_parent or command, []
    if top.default_permissions:
        names = [
            name.replace("guild", "server").replace("_", " ").title() for name, on in top.default_permissions if on
        ]
        notes.append(f"Needs {' and '.join(names)}, unless the server says otherwise.")
    if top.allowed_contexts and top.allowed_contexts.dm_channel:
        notes.append("Also in direct messages, and as a user install.")
    return notes


def entry(command):
    rows = [
        [f"**`{one.display_name}`**" if one.required else f"`{one.display_name}`", takes(one), text(one.description)]
        for one in command.parameters
    ]
    summary = " ".join([text(command.description).rstrip(".") + ".", *reach(command)])
    options = [table(["Option", "Takes", "Meaning"], rows)] if rows else []
    return [f"### /{command.qualified_name}", summary, *options]


def text(description):
    return discord.utils.escape_markdown(description)


async def page():
    bot = await loaded_bot()
    topics = bot.get_cog("HelpCog").topics.values()
    topic_of = {name: topic.title for topic in topics for name in topic.commands} | {"help": "Help"}
    sections = {title: [] for title in topic_of.values()}
    for command in commands_of(bot):
        sections[topic_of[command.qualified_name.split()[0]]] += entry(command)
    return (
        "\n\n".join([INTRODUCTION, *(part for title, parts in sections.items() for part in (f"## {title}", *parts))])
        + "\n"
    )


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(page()), "utf-8")
