"""A simulated server, and members who use the bot as people do: by what they can see."""

import discord

from bot.app import Critfizzle


def parts_of(components):
    for part in components:
        yield part
        yield from parts_of(getattr(part, "children", []))


def text_of(message):
    shown = [part.content for part in parts_of(message.components) if isinstance(part, discord.TextDisplay)]
    return "\n".join(filter(None, [message.content, *shown]))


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

    async def slash(self, command, /, **options):
        options = {name: value.actor if isinstance(value, Member) else value for name, value in options.items()}
        return Answer(await self.actor.slash(self.server.channel, command, **options))

    async def suggestions(self, command, option, typed=""):
        return [choice["name"] for choice in await self.actor.autocomplete(self.server.channel, command, option, typed)]

    def messages(self):
        """Newest first."""
        return self.server.channel.history(viewer=self.actor)[::-1]

    def _controls(self, kind):
        found = [(message, control) for message in self.messages() for control in controls_of(message)]
        return [(m, c) for m, c in found if isinstance(c, kind) and c.custom_id and not c.disabled]

    def buttons(self):
        return [control.label for _, control in self._controls(discord.Button)]

    async def press(self, label):
        """Press the newest button whose label starts so."""
        found = [(m, c) for m, c in self._controls(discord.Button) if c.label.startswith(label)]
        assert found, f"no {label} button among {self.buttons()}"
        message, control = found[0]
        return Answer(await self.actor.click(message, custom_id=control.custom_id))

    async def choose(self, label):
        """Pick the option whose label starts so, in the newest menu that has one."""
        for message, control in self._controls(discord.SelectMenu):
            for option in control.options:
                if option.label.startswith(label):
                    return Answer(await self.actor.select(message, [option.value], custom_id=control.custom_id))
        raise AssertionError(f"no menu offers {label}")

    async def submit(self, opened, text):
        return Answer(await self.actor.submit_modal(opened.result, {"text": text}))


class Server:
    def __init__(self, env, config):
        self.env, self.config = env, config
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("arena")

    def join(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))] if permissions else []
        return Member(self, self.guild.add_member(self.env.create_user(name), roles=roles))

    def public(self):
        """Oldest first."""
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    @property
    def board(self):
        return text_of(self.public()[-1])

    def channel_calls(self):
        """The requests that count against Discord's global limit."""
        return [request for request in self.env.http_requests if request.path.startswith("/channels")]

    async def dispatch(self, event, *arguments):
        with self.env._bot_scope():
            self.env.bot.dispatch(event, *arguments)
        await self.env.settle()

    async def restart(self, downtime=0):
        """Replace the bot without letting it say goodbye."""
        old = self.env.bot
        await self.env.settle()
        for cog in old.cogs.values():
            await discord.utils.maybe_coroutine(cog.cog_unload)
        await old.store.close()
        await old.hosting.workers.close()
        await self.env.advance_time(downtime)
        await self.env.restart_bot(Critfizzle(self.config))
