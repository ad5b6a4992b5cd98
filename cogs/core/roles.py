"""Assigning Discord roles. Members earn these or take them at will, so none may grant extra permissions."""

import discord

from bot.core.errors import Refusal
from cogs.core.client import Interaction

UNKNOWN_MEMBER = 10007


def require_assignable(interaction: Interaction, role: discord.Role, *, to_anyone: bool = False) -> None:
    """Nobody can have the bot give a role that they could not give themselves."""
    member = interaction.user
    assert isinstance(member, discord.Member)
    if role.is_default() or role.managed:
        raise Refusal(f"Discord lets nobody hand out {role.name}. Make a plain role for this.")
    if not _is_harmless(role) or (to_anyone and _granted_in_channels(role).value):
        raise Refusal(f"{role.name} has permissions that others lack, so I will not hand it out. Make a plain role.")
    if not (interaction.permissions.manage_roles and (member.id == role.guild.owner_id or role < member.top_role)):
        raise Refusal(f"Choosing {role.name} needs the Manage Roles permission, and a role of your own above it.")


def can_assign(server: discord.Guild, role_id: int) -> bool:
    role = server.get_role(role_id)
    return bool(role and _is_harmless(role) and server.me.guild_permissions.manage_roles and role.is_assignable())


async def set_role(client: discord.Client, server: discord.Guild, member_id: int, role_id: int, *, held: bool) -> bool:
    """Returns false for a lack of permission. A member who has left, or a deleted role to remove, is no failure."""
    if not can_assign(server, role_id):
        return not held and server.get_role(role_id) is None
    # The public call needs a `Member`, which without the members intent would cost a second request.
    change = client.http.add_role if held else client.http.remove_role
    try:
        await change(server.id, member_id, role_id)
    except discord.Forbidden:
        return False
    except discord.NotFound as error:
        return error.code == UNKNOWN_MEMBER or not held
    return True


def _is_harmless(role: discord.Role) -> bool:
    """It may give access to a channel, such as a lounge for Champions, but no moderation permissions."""
    moderates = _granted_in_channels(role) & discord.Permissions.elevated()
    return role.permissions <= role.guild.default_role.permissions and not moderates.value


def _granted_in_channels(role: discord.Role) -> discord.Permissions:
    granted = discord.Permissions.none()
    for channel in role.guild.channels:
        granted |= channel.overwrites_for(role).pair()[0]
    return granted
