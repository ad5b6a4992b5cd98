"""Discord's gateway and REST API on loopback, enough of them for a slash-command bot.

Not modelled: the global rate limit, archived threads, valid emoji, direct messages, resuming. `faulty.py` adds some.
"""

import asyncio
import itertools
import json
import math
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from aiohttp import web
from discord import Permissions

from tests.wire import access, limits
from tests.wire.access import PRIVATE_THREAD, is_thread
from tests.wire.limits import EPHEMERAL, SILENT, Json
from tests.wire.rate_limits import OLD_EDIT, RateLimits

TOKEN = "stand.in.token"
APP_ID = "900000000000000001"
BOT = {"id": APP_ID, "username": "bot", "discriminator": "0", "avatar": None, "bot": True}
ADMIN = str((1 << 53) - 1)
# View, send, embed, attach, read history, use commands, make public threads, send in threads.
MEMBER = str(sum(1 << bit for bit in (10, 11, 14, 15, 16, 31, 35, 38)))
JOINED = "2026-01-01T00:00:00+00:00"
DISCORD_EPOCH_MS = 1420070400000
NONCE_SECONDS = 120  # Discord says "a few minutes".
MISSING_ACCESS, MISSING_PERMISSIONS, TOO_MANY_EDITS = 50001, 50013, 30046
NOT_THE_BOTS_FAULT = (10003, 10008, MISSING_ACCESS, MISSING_PERMISSIONS)
"""A message, a channel or a permission may vanish under any bot."""
CALLBACK_SCHEMAS = {
    4: "CreateMessageInteractionCallbackRequest",
    5: "CreateMessageInteractionCallbackRequest",
    6: "UpdateMessageInteractionCallbackRequest",
    7: "UpdateMessageInteractionCallbackRequest",
    8: "ApplicationCommandAutocompleteCallbackRequest",
    9: "ModalInteractionCallbackRequest",
}


class Refused(Exception):
    """An error reply of the API: HTTP status, Discord's error code, reason."""


class RateLimited(Exception):
    """A 429: the seconds to wait, Discord's error code."""


class Notification(NamedTuple):
    mention: str
    """As it is written: `<@id>` for a member, `<@&id>` for a role."""
    message: Json


@dataclass
class Exchange:
    """One interaction, and all that the bot sent for it."""

    label: str
    payload: Json
    sent_at: float = field(default_factory=time.monotonic)
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    latency: float | None = None
    original: Json | None = None
    messages: list[Json] = field(default_factory=list)
    modal: Json | None = None
    choices: list[Json] = field(default_factory=list)
    thinking: bool = False

    @property
    def text(self) -> str:
        return "\n".join(map(limits.text_of, self.messages))


def member(user: Json, *, admin: bool = False) -> Json:
    return {"user": user, "roles": [], "joined_at": JOINED, "flags": 0, "deaf": False,
            "mute": False, "permissions": ADMIN if admin else MEMBER}  # fmt: skip


class Standin:
    """The service. `faults` collects every request that real Discord would have refused through a fault of the bot."""

    def __init__(self, *, seed: int = 0) -> None:
        self.validate = True
        self.jitter = 0.03  # Requests overtake each other on a real network.
        self._rng = random.Random(seed)
        self._deleted: set[str] = set()
        self.faults: list[str] = []
        self.calls: Counter[str] = Counter()
        self.refusals: list[tuple[str, int, int]] = []  # The request, its status and Discord's code.
        self.notifications: list[Notification] = []
        self.rate_limits = RateLimits()
        self.joined_threads: set[str] = set()
        self.commands: list[Json] = []
        self.syncs = 0
        self.guilds: dict[str, Json] = {}
        self.channels: dict[str, Json] = {}
        self.users: dict[str, Json] = {APP_ID: BOT}
        self.messages: dict[str, dict[str, Json]] = {}  # by server, then by id
        self.files: dict[str, bytes] = {}
        self.exchanges: dict[str, Exchange] = {}
        self.sockets: dict[tuple[int, int], web.WebSocketResponse] = {}  # by (shard, count)
        self._nonces: dict[str, tuple[Json, float]] = {}  # the message, and when its nonce is forgotten
        self._mentioned: dict[str, set[str]] = {}  # by message: all that it has ever mentioned
        self._announcements: list[asyncio.Task[None]] = []  # The loop holds tasks only weakly.
        self._serial = itertools.count(1)
        self._routes = [
            (r"GET users/@me", lambda *_: BOT),
            (r"GET (?:oauth2/)?applications/@me", self._application),
            (r"GET gateway(?:/bot)?", self._gateway_info),
            (r"GET applications/\d+(?:/guilds/\d+)?/commands", lambda *_: self.commands),
            (r"PUT applications/\d+(?:/guilds/\d+)?/commands", self._sync),
            (r"POST interactions/\d+/([^/]+)/callback", self._callback),
            (r"POST webhooks/\d+/([^/]+)", self._follow_up),
            (r"(GET|PATCH|DELETE) webhooks/\d+/([^/]+)/messages/([^/]+)", self._by_token),
            (r"POST channels/(\d+)/messages", self._send),
            (r"(GET|PATCH|DELETE) channels/(\d+)/messages/(\d+)", self._by_channel),
            (r"POST channels/(\d+)(?:/messages/(\d+))?/threads", self._thread),
            (r"(?:GET|PATCH) channels/(\d+)", lambda _, id_: self._reach(id_)),
            (r"DELETE channels/(\d+)", self._delete_channel),
            (r"GET channels/(\d+)/messages", self._history),
            (r"POST guilds/\d+/roles", lambda body: {"permissions": "0", "name": "role", **body, "id": self.new_id()}),
            (r"GET users/(\d+)", lambda _, id_: self.users[id_]),
            (r"GET guilds/\d+/members/(\d+)", lambda _, id_: member(self.users[id_])),
            (r"\w+ .*/(?:typing|pins/\d+|thread-members/.+|members/\d+/roles/\d+)", lambda *_: None),
        ]

    async def __aenter__(self) -> "Standin":
        app = web.Application(client_max_size=25 << 20)
        app.router.add_route("*", "/api/v10/{path:.*}", self._rest)
        app.router.add_get("/files/{id}/{name}", self._download)
        app.router.add_get("/", self._gateway)
        self._runner = web.AppRunner(app, shutdown_timeout=0.2, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.host = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def answer(self, pattern: str, handler: Callable[..., Any]) -> None:
        """Replace the usual answer to one route."""
        self._routes.insert(0, (pattern, handler))

    @property
    def now(self) -> float:
        return time.time()

    def new_id(self) -> str:
        serial = next(self._serial)
        return str((int(self.now * 1000) - DISCORD_EPOCH_MS) << 22 | serial % (1 << 22))

    def add_user(self, name: str) -> Json:
        user = {"id": self.new_id(), "username": name, "discriminator": "0", "avatar": None}
        self.users[user["id"]] = user
        return user

    def add_server(self) -> Json:
        """Make a server, before the bot connects, and return its one text channel."""
        id_ = str(random.SystemRandom().getrandbits(36) + (1 << 37) << 22)
        everyone = {"id": id_, "name": "@everyone", "permissions": MEMBER, "position": 0}
        self.guilds[id_] = {"id": id_, "name": "server", "owner_id": "1", "roles": [everyone],
                            "channels": [], "threads": [], "members": [member(BOT)], "member_count": 1}  # fmt: skip
        self.messages[id_] = {}
        return self._new_channel(id_, "general", [])

    def _new_channel(self, server: str, name: str, overwrites: list[Json]) -> Json:
        others = self.guilds[server]["channels"]
        channel = {"id": self.new_id(), "guild_id": server, "type": 0, "name": name,
                   "position": len(others), "permission_overwrites": overwrites}  # fmt: skip
        others.append(channel)
        self.channels[channel["id"]] = channel
        return channel

    async def add_channel(self, server: str, *, private: bool = False) -> Json:
        """A private one is hidden from @everyone, and so from the bot."""
        overwrites = [access.overwrite(server, view_channel=False)] if private else []
        channel = self._new_channel(server, "side", overwrites)
        await self.dispatch(server, "CHANNEL_CREATE", channel)
        return channel

    async def add_thread(self, parent: Json, *, private: bool = False) -> Json:
        """A member's thread. The bot is not told of a private one, and using a command there does not let it in."""
        thread = self._new_thread(parent, self.new_id(), "side room", PRIVATE_THREAD if private else 11, owner_id="1")
        if self._can_view(thread):
            await self._announce_thread(thread)
        return thread

    async def invite_bot(self, thread: Json) -> None:
        """As a mention of the bot in the thread does."""
        self.joined_threads.add(thread["id"])
        await self._announce_thread(thread)

    async def _announce_thread(self, thread: Json) -> None:
        self.guilds[thread["guild_id"]]["threads"].append(thread)
        await self.dispatch(thread["guild_id"], "THREAD_CREATE", thread)

    async def set_permissions(self, channel: Json, **permissions: bool) -> None:
        """Replace the bot's own overwrite in a channel, as in `attach_files=False`."""
        others = [one for one in channel["permission_overwrites"] if one["id"] != APP_ID]
        channel["permission_overwrites"] = [*others, access.overwrite(APP_ID, is_member=True, **permissions)]
        await self.dispatch(channel["guild_id"], "CHANNEL_UPDATE", channel)

    def permissions(self, channel: Json) -> Permissions:
        """The bot's. As in an interaction's `app_permissions`, they do not tell whether it is in a private thread."""
        guild = self.guilds[channel["guild_id"]]
        ruling = self._channel(channel["parent_id"]) if is_thread(channel) else channel
        return access.permissions_in(guild, ruling, guild["members"][0])

    def notified(self, user: Json) -> list[Json]:
        """The messages that have notified this member by name, oldest first."""
        return [message for mention, message in self.notifications if mention == f"<@{user['id']}>"]

    def add_file(self, name: str, data: bytes) -> Json:
        id_ = self.new_id()
        self.files[id_] = data
        url = f"http://{self.host}/files/{id_}/{name}"
        return {"id": id_, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    async def dispatch(self, guild_id: str, event: str, data: Json) -> None:
        for (shard, count), socket in self.sockets.items():
            if (int(guild_id) >> 22) % count == shard and not socket.closed:
                await socket.send_json({"op": 0, "s": next(self._serial), "t": event, "d": data})
                return

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            if frame.type is not web.WSMsgType.TEXT:
                break
            sent = json.loads(frame.data)
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 6:
                await self._resume(socket)
            elif sent["op"] == 2:
                await self._identify(socket, sent["d"])
        return socket

    async def _resume(self, socket: web.WebSocketResponse) -> None:
        await socket.send_json({"op": 9, "d": False})

    async def _identify(self, socket: web.WebSocketResponse, data: Json) -> None:
        if data.get("intents", 0) & (1 << 1 | 1 << 8 | 1 << 15):
            self.faults.append("asks for a privileged intent")
        shard, count = data.get("shard") or (0, 1)
        own = [g for g in self.guilds.values() if (int(g["id"]) >> 22) % count == shard]
        ready = {"user": BOT, "session_id": "s", "shard": [shard, count],
                 "guilds": [{"id": g["id"], "unavailable": True} for g in own],
                 "resume_gateway_url": f"ws://{self.host}/", "application": {"id": APP_ID, "flags": 0}}  # fmt: skip
        for event, body in [("READY", ready), *(("GUILD_CREATE", g) for g in own)]:
            await socket.send_json({"op": 0, "s": next(self._serial), "t": event, "d": body})
        self.sockets[shard, count] = socket

    async def _download(self, request: web.Request) -> web.Response:
        return web.Response(body=self.files[request.match_info["id"]])

    async def _rest(self, request: web.Request) -> web.Response:
        line = f"{request.method} {request.match_info['path']}"
        self.calls[line.split()[1].split("/")[0]] += 1
        body = await self._read(request)
        await asyncio.sleep(self._rng.uniform(0, self.jitter))
        # discord.py parses a reply only if the content type is exactly this.
        headers = {"Content-Type": "application/json"}
        try:
            if bucket := self.rate_limits.count(line, [*line.split("/"), ""][1], self.now):
                headers |= bucket.headers(self.now)
                if bucket.is_overdrawn:
                    raise RateLimited(bucket.resets_at - self.now, 0)
            if line == "GET users/@me" and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise Refused(401, 0, "wrong token")
            for pattern, handler in self._routes:
                if match := re.fullmatch(pattern, line):
                    status, reply = 200, handler(body, *match.groups())
                    break
            else:
                raise Refused(404, 0, "this route is not modelled by the stand-in")
        except RateLimited as limited:
            (wait, code), status = limited.args, 429
            reply = {"code": code, "message": "You are being rate limited.", "retry_after": wait, "global": False}
            # discord.py takes a 429 without `Via` for a ban.
            headers |= {"Via": "1.1 stand-in", "Retry-After": str(math.ceil(wait))}
            self.refusals.append((line, status, code))
        except Refused as refusal:
            status, code, reason = refusal.args
            reply = {"code": code, "message": reason}
            self.refusals.append((line, status, code))
            if code not in NOT_THE_BOTS_FAULT:
                exchange = next((self.exchanges[p] for p in line.split("/") if p in self.exchanges), None)
                self.faults.append(f"{exchange.label if exchange else line}: {reason}")
        if reply is None:
            return web.Response(status=204)
        return web.Response(status=status, body=json.dumps(reply).encode(), headers=headers)

    async def _read(self, request: web.Request) -> Any:
        if request.method == "GET":
            return dict(request.query)
        if not request.content_type.startswith("multipart"):
            return await request.json() if request.can_read_body else {}
        form = await request.post()
        body = json.loads(str(form["payload_json"]))
        uploads = [f for f in form.values() if isinstance(f, web.FileField)]
        (body.get("data") or body)["_files"] = [self.add_file(f.filename, f.file.read()) for f in uploads]
        return body

    def _refuse_any(self, problems: Iterable[str]) -> None:
        if self.validate and (found := list(problems)):
            raise Refused(400, 50035, "; ".join(found))

    def _refuse_if(self, condition: object, problem: str) -> None:
        if condition:
            self._refuse_any([problem])

    def _application(self, _: Json) -> Json:
        return {"id": APP_ID, "name": "bot", "description": "", "icon": None, "bot_public": True,
                "bot_require_code_grant": False, "owner": BOT, "verify_key": "", "flags": 0}  # fmt: skip

    def _gateway_info(self, _: Json) -> Json:
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": f"ws://{self.host}/", "shards": 1, "session_start_limit": limit}

    def _sync(self, commands: list[Json]) -> list[Json]:
        for command in commands:
            self._refuse_any(limits.against_spec("ApplicationCommandUpdateRequest", command))
            self._refuse_if(limits.command_size(command) > 8000, f"/{command['name']} is over 8000 characters")
        self.syncs += 1
        stored = [{"description": "", **c, "id": self.new_id(), "application_id": APP_ID} for c in commands]
        self.commands = stored or self.commands
        return stored

    def _channel(self, id_: str) -> Json:
        if id_ not in self.channels:
            raise Refused(404, 10003, "unknown channel")
        return self.channels[id_]

    def _can_view(self, channel: Json) -> bool:
        allowed = self.permissions(channel)
        is_let_in = channel["type"] != PRIVATE_THREAD or channel["id"] in self.joined_threads or allowed.manage_threads
        return allowed.view_channel and is_let_in

    def _reach(self, channel_id: str, **needed: bool) -> Json:
        """The channel, for a request that needs these permissions. An interaction's token needs none."""
        channel = self._channel(channel_id)
        if not self._can_view(channel):
            raise Refused(403, MISSING_ACCESS, "Missing Access")
        if not Permissions(**needed) <= self.permissions(channel):
            raise Refused(403, MISSING_PERMISSIONS, "Missing Permissions")
        return channel

    def _delete_channel(self, _: Json, id_: str) -> Json:
        """Even a thread of the bot's own takes Manage Threads."""
        self._reach(id_, **{"manage_threads" if is_thread(self._channel(id_)) else "manage_channels": True})
        return self._remove_channel(id_)

    def _remove_channel(self, id_: str) -> Json:
        channel = self.channels.pop(id_)
        guild, kind = self.guilds[channel["guild_id"]], "threads" if is_thread(channel) else "channels"
        guild[kind] = [one for one in guild[kind] if one is not channel]
        return channel

    def _notify(self, message: Json, body: Json, exchange: Exchange | None) -> None:
        """Only a new public message notifies. Filling in a deferred reply is an edit, even by a follow-up.

        Any other way to ping someone is a fault, but for the member who is acting, who is there to see it.
        """
        calls, earlier = limits.calls(body), self._mentioned.get(message["id"])
        actor = {f"<@{exchange.payload['member']['user']['id']}>"} if exchange else set()
        if earlier is None and not (message["only_for"] or message["flags"] & SILENT):
            self.notifications += [Notification(mention, message) for mention in sorted(calls)]
        elif calls - actor - (earlier or set()):
            self.faults.append(f"{exchange.label if exchange else 'an edit'}: a ping that notifies nobody")
        self._mentioned.setdefault(message["id"], set()).update(re.findall(r"<@&?\d+>", limits.text_of(message)))

    def _write(
        self, message: Json, body: Json, exchange: Exchange | None = None, *, pings_by_default: bool = False
    ) -> Json:
        """Apply a create or edit request to `message`."""
        if message["id"] in self._deleted:
            raise Refused(404, 10008, "unknown message")
        self._refuse_any(f"{f['filename']} is over 10 MiB" for f in body.get("_files", []) if f["size"] > 10 << 20)
        changed = {key: body[key] or [] for key in ("embeds", "components") if key in body}
        changed["content"] = body.get("content", message["content"]) or ""
        changed["flags"] = message["flags"] | (body.get("flags") or 0) & ~EPHEMERAL
        if "attachments" in body or "_files" in body:
            kept = {str(a["id"]) for a in body.get("attachments") or []}
            changed["attachments"] = [a for a in message["attachments"] if a["id"] in kept] + body.get("_files", [])
        self._refuse_any(limits.refusals(message | changed))
        self._refuse_any(limits.hazards(body, pings_by_default=pings_by_default))
        message.update(changed)
        self._notify(message, body, exchange)
        self.messages[message["guild_id"]][message["id"]] = message
        return message

    def _blank(self, channel_id: str, flags: int | None = 0, viewer: str | None = None) -> Json:
        private = (flags or 0) & EPHEMERAL
        return {"id": self.new_id(), "channel_id": channel_id, "guild_id": self._channel(channel_id)["guild_id"],
                "author": BOT, "type": 0, "content": "", "embeds": [], "components": [], "attachments": [],
                "mentions": [], "mention_roles": [], "mention_everyone": False, "pinned": False, "tts": False,
                "timestamp": JOINED, "edited_timestamp": None, "flags": private,
                "only_for": viewer if private else None}  # fmt: skip

    def _reply(self, exchange: Exchange, flags: int | None) -> Json:
        return self._blank(exchange.payload["channel_id"], flags, exchange.payload["member"]["user"]["id"])

    def _callback(self, body: Json, token: str) -> Json:
        exchange, kind, data = self.exchanges[token], body["type"], body.get("data") or {}
        if exchange.answered.is_set():
            raise Refused(400, 40060, "acknowledged twice")
        if time.monotonic() - exchange.sent_at > 3:
            raise Refused(404, 10062, "acknowledged after 3 s")
        self._refuse_any(limits.against_spec(CALLBACK_SCHEMAS[kind], body))
        if kind in (4, 5):
            blank = self._reply(exchange, data.get("flags"))
            exchange.original = self._write(blank, data, exchange) if kind == 4 else blank
            exchange.thinking = kind == 5
            self._mentioned.setdefault(blank["id"], set())
        elif kind in (6, 7):
            self._refuse_if("message" not in exchange.payload, "updates a message, but none was clicked")
            clicked = exchange.payload["message"]
            exchange.original = self._write(clicked, data, exchange) if kind == 7 else clicked
        elif kind == 8:
            exchange.choices = data.get("choices") or []
        else:
            self._refuse_if(exchange.payload["type"] == 5, "answers a modal with a modal")
            exchange.modal = data
        exchange.latency = time.monotonic() - exchange.sent_at
        exchange.answered.set()
        reply: Json = {"interaction": {"id": exchange.payload["id"], "type": exchange.payload["type"]}}
        if original := exchange.original:
            exchange.messages.append(original)
            reply["interaction"] |= {"response_message_id": original["id"], "response_message_loading": kind == 5}
            reply["resource"] = {"type": kind, **({"message": original} if kind in (4, 7) else {})}
        return reply

    def _live(self, token: str) -> Exchange:
        exchange = self.exchanges[token]
        if not exchange.answered.is_set() or time.monotonic() - exchange.sent_at > 900:
            raise Refused(404, 10015, "token used before the acknowledgement or after 15 minutes")
        return exchange

    def _follow_up(self, body: Json, token: str) -> Json:
        exchange = self._live(token)
        self._refuse_any(limits.against_spec("IncomingWebhookRequestPartial", body))
        if exchange.thinking and exchange.original:
            self._write(exchange.original, body, exchange)
            exchange.thinking = False
            return exchange.original
        exchange.messages.append(self._write(self._reply(exchange, body.get("flags")), body, exchange))
        return exchange.messages[-1]

    def _by_token(self, body: Json, method: str, token: str, id_: str) -> Json | None:
        exchange = self._live(token)
        own = {m["id"]: m for m in exchange.messages}
        message = exchange.original if id_ == "@original" else own.get(id_)
        reply = self._act_on(message, method, body, "IncomingWebhookUpdateRequestPartial", exchange)
        if method != "GET":
            exchange.thinking = False
        return reply

    def _by_channel(self, body: Json, method: str, channel_id: str, id_: str) -> Json | None:
        channel = self._reach(channel_id, read_message_history=method == "GET", attach_files=bool(body.get("_files")))
        message = self.messages[channel["guild_id"]].get(id_)
        public = message if message and not message["only_for"] else None
        if public and method == "PATCH" and self.now - ((int(id_) >> 22) + DISCORD_EPOCH_MS) / 1000 > 3600:
            bucket = self.rate_limits.count(OLD_EDIT, channel_id, self.now)
            if bucket and bucket.is_overdrawn:
                raise RateLimited(bucket.resets_at - self.now, TOO_MANY_EDITS)
        return self._act_on(public, method, body, "MessageEditRequestPartial")

    def _act_on(
        self, message: Json | None, method: str, body: Json, schema: str, exchange: Exchange | None = None
    ) -> Json | None:
        if message is None or message["id"] in self._deleted:
            raise Refused(404, 10008, "unknown message")
        if method == "DELETE":
            self.messages[message["guild_id"]].pop(message["id"], None)
            self._deleted.add(message["id"])
            return None
        if method == "PATCH":
            self._refuse_any(limits.against_spec(schema, body))
            self._write(message, body, exchange, pings_by_default=schema.startswith("MessageEdit"))
        return message

    def _send(self, body: Json, channel_id: str) -> Json:
        self._refuse_any(limits.against_spec("MessageCreateRequest", body))
        sending = "send_messages_in_threads" if is_thread(self._channel(channel_id)) else "send_messages"
        self._reach(channel_id, **{sending: True}, attach_files=bool(body.get("_files")))
        nonce = str(body["nonce"]) if body.get("enforce_nonce") else self.new_id()
        if nonce not in self._nonces or self._nonces[nonce][1] < self.now:
            message = self._write(self._blank(channel_id), body, pings_by_default=True)
            self._nonces[nonce] = message, self.now + NONCE_SECONDS
        return self._nonces[nonce][0]

    def _history(self, query: Json, channel_id: str) -> list[Json]:
        """Newest first. Without Read Message History, Discord gives an empty list and no error."""
        channel = self._reach(channel_id)
        if not self.permissions(channel).read_message_history:
            return []
        after, before, limit = int(query.get("after", 0)), int(query.get("before", 2**63)), int(query["limit"])
        found = [
            message
            for message in self.messages[channel["guild_id"]].values()
            if message["channel_id"] == channel_id and not message["only_for"] and after < int(message["id"]) < before
        ]
        page = found[:limit] if "after" in query else found[-limit:]
        return page[::-1]

    def _thread(self, body: Json, parent_id: str, message_id: str | None) -> Json:
        self._refuse_any(limits.against_spec("CreateTextThreadWithMessageRequest", body))
        parent = self._reach(parent_id, create_public_threads=True)
        self._refuse_if(parent["type"] != 0, "a thread inside a thread")
        self._refuse_if(message_id in self.channels, "a second thread on one message")
        starter = self.messages[parent["guild_id"]].get(message_id or "", {})
        self._refuse_if(starter.get("only_for"), "a thread on a private message")
        thread = self._new_thread(parent, message_id or self.new_id(), body["name"], 11, owner_id=APP_ID)
        self._announcements.append(asyncio.create_task(self._announce_thread(thread)))
        return thread

    def _new_thread(self, parent: Json, id_: str, name: str, kind: int, owner_id: str) -> Json:
        state = {"archived": False, "locked": False, "auto_archive_duration": 1440, "archive_timestamp": JOINED}
        thread = {"id": id_, "guild_id": parent["guild_id"], "parent_id": parent["id"],
                  "type": kind, "name": name, "owner_id": owner_id, "message_count": 0, "member_count": 1,
                  "thread_metadata": state}  # fmt: skip
        self.channels[id_] = thread
        return thread
