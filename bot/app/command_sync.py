"""Sending Discord the list of commands only when it has changed, since Discord rate-limits such updates."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from discord.ext import commands

log = logging.getLogger(__name__)

Definition = Mapping[str, Any]

# Discord adds ids, versions and translations, and derives dm_permission from contexts. Only these are ours to choose.
_SCALARS = ("type", "name", "description", "value", "min_value", "max_value", "min_length", "max_length")
_FLAGS = ("required", "autocomplete", "nsfw")
_SETS = ("contexts", "integration_types", "channel_types")
_LISTS = ("options", "choices")


async def sync_if_changed(client: commands.AutoShardedBot) -> None:
    assert client.application_id is not None
    ours = [command.to_dict(client.tree) for command in client.tree.get_commands()]
    # Not tree.fetch_commands: its objects do not give back all that Discord sent.
    theirs = await client.http.get_global_commands(client.application_id)
    if differ(ours, theirs):
        await client.tree.sync()
        log.info("Sent Discord the list of %d commands.", len(ours))


def differ(ours: Iterable[Definition], theirs: Iterable[Definition]) -> bool:
    return _by_name(ours) != _by_name(theirs)


def _by_name(definitions: Iterable[Definition]) -> dict[tuple[int, str], Definition]:
    return {(command["type"], command["name"]): _normalized(command) for command in definitions}


def _normalized(node: Definition) -> Definition:
    """A command, option or choice in one form: Discord omits defaults, and returns permissions as text."""
    permissions = node.get("default_member_permissions")
    return {
        **{key: node.get(key) for key in _SCALARS},
        **{key: bool(node.get(key)) for key in _FLAGS},
        **{key: set(node.get(key) or ()) for key in _SETS},
        **{key: [_normalized(child) for child in node.get(key) or ()] for key in _LISTS},
        "description": node.get("description") or "",
        "permissions": None if permissions is None else int(permissions),
    }
