"""Permission checks for hosts, and for the bot in the channel where a host acts."""

from datetime import timedelta

import discord
from discord import app_commands

from bot.arena.moderation.rules import MAX_REASON_LENGTH, Host
from bot.arena.venues.venue import MissingPermission
from bot.core.errors import Refusal
from bot.live.delivery import Placement
from bot.servers.service import Settings
from cogs.core.client import Interaction, server_of
from cogs.core.messages import place_of
from cogs.core.places import is_outside_thread, may_post_here
from cogs.core.roles import can_assign

Reason = app_commands.Range[str, 1, MAX_REASON_LENGTH]
BUTTON_GRACE = timedelta(minutes=15)


def host_of(interaction: Interaction, reason: str = "") -> Host:
    """Checks nothing: Discord shows `/host` only to the members whom the server allows."""
    return Host(server_of(interaction), interaction.user.id, reason)


def checked_host(interaction: Interaction, reason: str = "") -> Host:
    """Check the permission, for a command that everyone can see or a button that may outlast a role.

    A server can open `/host` to members without Manage Events, so a recent private button also counts as proof.
    """
    message = interaction.message
    fresh = message and message.flags.ephemeral and interaction.created_at - message.created_at < BUTTON_GRACE
    if not (interaction.permissions.manage_events or fresh):
        raise Refusal("That is for hosts, and needs the Manage Events permission.")
    return host_of(interaction, reason)


def venue_of(interaction: Interaction) -> Placement:
    """This channel, if the bot can post in it without an interaction."""
    if is_outside_thread(interaction):
        raise Refusal("I am not in this private thread, so I could call no fights. Mention me here, or go elsewhere.")
    if not may_post_here(interaction):
        raise Refusal(
            "I lack View Channel or Send Messages here, so I could call no fights. Allow that, or go elsewhere."
        )
    return place_of(interaction)


async def permission_warnings(settings: Settings, interaction: Interaction, *, pictures: bool = False) -> str:
    """A line for each optional permission that a night or tournament here would lack."""
    chosen = await settings.of(server_of(interaction))
    allowed = interaction.app_permissions
    server = interaction.guild
    threaded = chosen.ring_threads and isinstance(interaction.channel, discord.TextChannel)
    role = server.get_role(chosen.ping_role) if server and chosen.ping_role and not pictures else None
    role_ids = list(chosen.rank_roles.values())
    if role:
        role_ids.append(role.id)
    missing = {
        MissingPermission.THREADS: threaded
        and not (allowed.create_public_threads and allowed.send_messages_in_threads),
        MissingPermission.PICTURES: pictures and not allowed.attach_files,
        MissingPermission.PING: role and not (role.mentionable or allowed.mention_everyone),
        MissingPermission.ROLES: server and not all(can_assign(server, role_id) for role_id in role_ids),
    }
    return "\n".join(f"⚠️ {permission.explanation}" for permission, applies in missing.items() if applies)
