"""What a host may do, and what the bot may do where the host is."""

from datetime import timedelta

import discord
from discord import app_commands

from bot.arena.moderation.rules import MAX_REASON_LENGTH, Host
from bot.arena.venues.venue import MissingPermission
from bot.core.errors import Refusal
from bot.live.delivery import Placement
from bot.servers.settings.service import Settings
from cogs.core.boards import place_of
from cogs.core.channels import is_outside_thread, may_post_here
from cogs.core.client import Interaction, server_of
from cogs.core.roles import can_assign

Reason = app_commands.Range[str, 1, MAX_REASON_LENGTH]
BUTTON_GRACE = timedelta(minutes=15)


def host_of(interaction: Interaction, reason: str = "") -> Host:
    """For `/host`, which Discord itself shows only to those whom the server allows."""
    return Host(server_of(interaction), interaction.user.id, reason)


def checked_host(interaction: Interaction, reason: str = "") -> Host:
    """For a command that all can see, or a button of `/host`, which may outlast a role.

    A server can open `/host` to members without the permission, so a fresh private button is proof enough.
    """
    message = interaction.message
    fresh = message and message.flags.ephemeral and interaction.created_at - message.created_at < BUTTON_GRACE
    if not (interaction.permissions.manage_events or fresh):
        raise Refusal("That is for hosts, and needs the Manage Events permission.")
    return host_of(interaction, reason)


def venue_of(interaction: Interaction) -> Placement:
    """The bot must be able to speak there unasked."""
    if is_outside_thread(interaction):
        raise Refusal("I am not in this private thread, so I could call no fights. Mention me here, or go elsewhere.")
    if not may_post_here(interaction):
        raise Refusal(
            "I lack View Channel or Send Messages here, so I could call no fights. Allow that, or go elsewhere."
        )
    return place_of(interaction)


async def warnings(settings: Settings, interaction: Interaction, *, pictures: bool = False) -> str:
    """The niceties that a night or tournament here would go without."""
    chosen = await settings.of(server_of(interaction))
    allowed = interaction.app_permissions
    server, threaded = interaction.guild, chosen.ring_threads and isinstance(interaction.channel, discord.TextChannel)
    role = server.get_role(chosen.ping_role) if server and chosen.ping_role and not pictures else None
    handed_out = [*chosen.rank_roles.values(), *([role.id] if role else [])]
    lacking = {
        MissingPermission.THREADS: threaded
        and not (allowed.create_public_threads and allowed.send_messages_in_threads),
        MissingPermission.PICTURES: pictures and not allowed.attach_files,
        MissingPermission.PING: role and not (role.mentionable or allowed.mention_everyone),
        MissingPermission.ROLES: server and not all(can_assign(server, role_id) for role_id in handed_out),
    }
    return "\n".join(f"⚠️ {gap.explanation}" for gap, applies in lacking.items() if applies)
