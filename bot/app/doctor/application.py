"""Checks of the application's settings in the Developer Portal, and of the servers that have added the bot."""

import discord

from bot.app.connection import PERMISSIONS
from bot.app.doctor.report import Report, missing_permissions

OPTIONAL = discord.Permissions(manage_roles=True)
NEEDED = PERMISSIONS & ~OPTIONAL
MAX_SERVERS = 200  # One page of Discord's list.
MAX_SERVERS_NAMED = 5


def check_settings(app: discord.AppInfo, report: Report) -> None:
    problems = report.problems
    in_servers, for_users = app.guild_integration_config, app.user_integration_config
    if not (in_servers or for_users):
        report.note("Application", "Discord did not say how it installs. It needs both Guild Install and User Install.")
    else:
        for name, is_on in (("Guild Install", in_servers), ("User Install", for_users)):
            if not is_on:
                remedy = "Tick it under Installation Contexts, on the Developer Portal's Installation page."
                report.problem("Application", f"{name} is off, and the bot's commands need it.", remedy)
    if in_servers and app.bot_public and not app.custom_install_url:
        _check_install_link(in_servers.oauth2_install_params, report)
    if app.bot_require_code_grant:
        remedy = "Turn it off on the Developer Portal's Bot page."
        report.problem("Application", "Requires OAuth2 Code Grant is on, so the invite link will fail.", remedy)
    if app.interactions_endpoint_url:
        remedy = "Clear it on the Developer Portal's General Information page."
        report.problem("Application", "An Interactions Endpoint URL is set, so no command reaches the bot.", remedy)
    if report.problems == problems:
        who = "Anyone" if app.bot_public else "Only its owner"
        report.ok("Application", f"Its settings suit the bot. {who} can add it to a server.")
    if not app.privacy_policy_url:
        report.note("Application", "It names no privacy policy. Publish docs/privacy.md, and give its address there.")


def _check_install_link(defaults: discord.AppInstallParams | None, report: Report) -> None:
    """These settings serve the Add App button of the bot's profile. The logged invite link brings its own."""
    if defaults and ("bot" not in defaults.scopes or missing_permissions(NEEDED, defaults.permissions)):
        report.problem(
            "Application",
            "A server that uses the Add App button will not let the bot post.",
            "On the Developer Portal's Installation page, set Install Link to None, or give Guild Install the scopes"
            f" applications.commands and bot, with {missing_permissions(PERMISSIONS, discord.Permissions.none())}.",
        )


async def check_servers(client: discord.Client, report: Report) -> None:
    assert client.application_id
    invite = discord.utils.oauth_url(client.application_id, permissions=PERMISSIONS)
    # Not fetch_guilds: its objects drop the bot's permissions.
    servers = await client.http.get_guilds(MAX_SERVERS, with_counts=False)
    if not servers:
        report.note("Servers", f"The bot is in none yet. Invite it with {invite}")
        return
    held = [(server["name"], discord.Permissions(int(server["permissions"]))) for server in servers]
    short = [f"{name!r} ({missing})" for name, has in held if (missing := missing_permissions(NEEDED, has))]
    if short:
        text = f"The bot lacks permissions in {len(short)} of {len(held)}: {', '.join(short[:MAX_SERVERS_NAMED])}."
        report.problem("Servers", text, f"Give them to its role, or invite it again with {invite}")
    else:
        report.ok("Servers", f"The bot has the permissions that it needs in {len(held)} of {len(held)}.")
    if without := sum(1 for _, has in held if missing_permissions(OPTIONAL, has)):
        report.note("Servers", f"It lacks Manage Roles in {without}, so gives no ping role or roles by rank there.")
