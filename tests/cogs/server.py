"""A simulated server, and members who use the bot as people do: by what they can see."""

import re

import discord
from simcord.backend.access import can_access_channel
from simcord.results import to_discord_message


def parts_of(components):
    for part in components:
        yield part
        yield from parts_of(getattr(part, "children", []))


def text_of(message):
    shown = [part.content for part in parts_of(message.components) if isinstance(part, discord.TextDisplay)]
    return "\n".join(filter(None, [message.content, *shown]))


def pings_of(message):
    """The members pinged on a card's first line. simcord's own `mentions` ignores `allowed_mentions`."""
    head = text_of(message).partition("\n")[0]
    return [int(id_) for id_ in re.findall(r"<@(\d+)>", head)] if re.fullmatch(r"(<@&?\d+> ?)+", head) else []


def parts_in(message, kind):
    return [part for part in parts_of(message.components) if isinstance(part, kind)]


async def download(message):
    [file] = message.attachments
    return await file.read()


def controls_of(message):
    return parts_in(message, discord.Button | discord.SelectMenu)


class Answer:
    """All that the bot said to one interaction."""

    def __init__(self, result):
        assert result.acknowledged, "the bot did not answer"
        self.result = result
        sent = [message for message in (result.response, *result.followups) if message]
        self.messages = [message.message for message in sent]
        self.text = "\n".join(map(text_of, self.messages))
        self.private = bool(sent) and sent[-1].ephemeral


class Member:
    def __init__(self, server, actor):
        self.server, self.actor, self.id = server, actor, actor.id
        self.channel = server.channel
        """Where the member is looking."""

    async def slash(self, command, /, **options):
        options = {name: value.actor if isinstance(value, Member) else value for name, value in options.items()}
        return Answer(await self.actor.slash(self.channel, command, **options))

    async def suggestions(self, command, option, typed=""):
        return [choice["name"] for choice in await self.actor.autocomplete(self.channel, command, option, typed)]

    def messages(self):
        """Newest first."""
        return list(self.server.newest_first(self.channel, self.actor))

    def follow_ping(self):
        """Go to the channel or thread where the member was last pinged, and return what it said."""
        places = [self.server.channel, *self.server.channel.threads]
        pings = [(m.id, place, m) for place in places for m in place.history() if self.id in pings_of(m)]
        _, self.channel, message = max(pings, key=lambda ping: ping[0])
        return text_of(message)

    @property
    def roles(self):
        held = self.server.env.backend.get_guild(self.server.guild.id).members[self.id].role_ids
        return {name for name, role in self.server.guild.roles.items() if role.id in held}

    def _controls(self, kind):
        """The enabled ones, newest message first."""
        for message in self.server.newest_first(self.channel, self.actor):
            for control in controls_of(message):
                if isinstance(control, kind) and control.custom_id and not control.disabled:
                    yield message, control

    def buttons(self):
        return [control.label for _, control in self._controls(discord.Button)]

    async def press(self, label):
        """Press the newest button whose label starts with this."""
        found = next(((m, c) for m, c in self._controls(discord.Button) if c.label.startswith(label)), None)
        assert found, f"no {label} button among {self.buttons()}"
        message, control = found
        return Answer(await self.actor.click(message, custom_id=control.custom_id))

    async def choose(self, label):
        """Pick the option whose label starts with this, in the newest menu that has one."""
        for message, control in self._controls(discord.SelectMenu):
            for option in control.options:
                if option.label.startswith(label):
                    return Answer(await self.actor.select(message, [option.value], custom_id=control.custom_id))
        raise AssertionError(f"no menu offers {label}")

    async def submit(self, opened, text):
        return Answer(await self.actor.submit_modal(opened.result, {"text": text}))


class Server:
    def __init__(self, env, config, new_bot):
        self.env, self.config, self.new_bot = env, config, new_bot
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("arena")

    def join(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))] if permissions else []
        return Member(self, self.guild.add_member(self.env.create_user(name), roles=roles))

    def public(self):
        """Oldest first."""
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    def newest_first(self, channel, viewer=None):
        """simcord's `history` builds every message, where most tests need only the last few."""
        assert viewer is None or can_access_channel(self.env, channel.id, viewer, history=True)
        viewer_id = viewer.id if viewer else None
        stored = self.env.backend.messages.get(channel.id, {})
        messages = (stored[id_] for id_ in sorted(stored, reverse=True))
        return (to_discord_message(self.env, message) for message in messages if message.visible_to(viewer_id))

    @property
    def board(self):
        return text_of(next(self.newest_first(self.channel)))

    def latest(self, words):
        """The newest public message that has those words."""
        found = [message for message in self.public() if words in text_of(message)]
        assert found, f"nothing says {words}"
        return found[-1]

    def said(self, words):
        return text_of(self.latest(words))

    async def wait(self, seconds=1):
        await self.env.advance_time(seconds)

    async def idle(self, minutes):
        """As `wait`, for a long time in which little falls due. The timers are served only once a minute."""
        loop = self.env.bot.get_cog("SchedulerCog").tick
        for interval, span in ((60, minutes * 60), (loop.seconds, 0)):
            with self.env._bot_scope():
                loop.change_interval(seconds=interval)
            await self.wait(span)

    def channel_calls(self):
        """The requests that count against Discord's global limit."""
        return [request for request in self.env.http_requests if request.path.startswith("/channels")]

    async def dispatch(self, event, *arguments):
        with self.env._bot_scope():
            self.env.bot.dispatch(event, *arguments)
        await self.env.settle()

    async def restart(self, downtime=0):
        """Replace the bot as after a crash, with no orderly shutdown."""
        old = self.env.bot
        await self.env.settle()
        for cog in old.cogs.values():
            await discord.utils.maybe_coroutine(cog.cog_unload)
        await old.store.close()
        await old.services.close()
        await self.env.advance_time(downtime)
        await self.env.restart_bot(self.new_bot())
