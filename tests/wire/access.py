"""What the bot may do in a channel, worked out as Discord documents it."""

from discord import Permissions

from tests.wire.limits import Json

PRIVATE_THREAD = 12


def is_thread(channel: Json) -> bool:
    return "thread_metadata" in channel


def overwrite(id_: str, *, is_member: bool = False, **permissions: bool) -> Json:
    """For a role or a member. Permissions go by discord.py's names: true allows one, and false denies it."""
    allow, deny = ({name: True for name, on in permissions.items() if on is wanted} for wanted in (True, False))
    return {"id": id_, "type": int(is_member), "allow": str(Permissions(**allow).value),
            "deny": str(Permissions(**deny).value)}  # fmt: skip


def permissions_in(guild: Json, channel: Json, member: Json) -> Permissions:
    """A thread has no overwrites, so pass its parent."""
    bits = 0
    for role in guild["roles"]:
        if role["id"] in (guild["id"], *member["roles"]):
            bits |= int(role["permissions"])
    if Permissions(bits).administrator:
        return Permissions.all()
    for ids in ([guild["id"]], member["roles"], [member["user"]["id"]]):
        applying = [one for one in channel["permission_overwrites"] if one["id"] in ids]
        for one in applying:
            bits &= ~int(one["deny"])
        for one in applying:
            bits |= int(one["allow"])
    return Permissions(bits) if Permissions(bits).view_channel else Permissions.none()
