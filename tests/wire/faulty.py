"""The stand-in with faults: failed requests, closed threads and servers, a gateway that drops, a clock that jumps."""

import asyncio
import json
import math
import re
import time
from collections import Counter
from dataclasses import dataclass, field

from aiohttp import web

from tests.wire.limits import Json
from tests.wire.standin import MEMBER, Standin

CALLBACK, FOLLOW_UP, BY_TOKEN = "POST interactions/", "POST webhooks/", r"\w+ (webhooks|interactions)/"


@dataclass
class Failure:
    server: str
    route: str
    status: int
    code: int = 0
    times: float = math.inf
    retry_after: float = 0
    lands: bool = False
    """The request takes effect, and only its answer is an error."""
    hits: int = 0

    def stop(self) -> None:
        self.times = 0


@dataclass
class Hang:
    """The next request that fits gets no answer until `release` is set, so that a test can kill the bot just there."""

    server: str
    route: str
    lands_with: str | None
    """The request takes effect, and fits only if its message has these words. With `None` it has no effect."""
    reached: bool = False
    release: asyncio.Event = field(default_factory=asyncio.Event)


class FaultyStandin(Standin):
    """A request that is let through is held to all of the stand-in's checks."""

    def __init__(self) -> None:
        super().__init__()
        self.jitter = 0.002
        self.skipped = 0
        self.refused: Counter[str] = Counter()  # by server
        self.handshakes: list[str] = []  # "identify" or "resume", for each connection
        self.gateway_is_up = asyncio.Event()
        self.gateway_is_up.set()
        self.waiting_at_the_gateway = False
        self.token_is_reset = False
        self._failures: list[Failure] = []
        self._hangs: list[Hang] = []
        self._servers_of_channels: dict[str, str] = {}
        self._closed: set[str] = set()
        self._left: dict[str, Json] = {}
        self._missed: list[tuple[str, str, Json]] | None = None  # None while no session waits to be resumed.

    def skip(self, seconds: int) -> None:
        self.skipped += seconds
        for exchange in self.exchanges.values():
            exchange.sent_at -= seconds

    @property
    def now(self) -> float:
        return time.time() + self.skipped

    def fail(self, server: str, route: str, status: int, **details) -> Failure:
        self._failures.append(Failure(server, route, status, **details))
        return self._failures[-1]

    def hang(self, server: str, route: str, *, lands_with: str | None = None) -> Hang:
        self._hangs.append(Hang(server, route, lands_with))
        return self._hangs[-1]

    def expire_tokens(self, server: str) -> Failure:
        return self.fail(server, r"\w+ webhooks/", 401, code=50027)

    async def archive(self, thread: Json, *, locked: bool = False) -> None:
        thread["thread_metadata"] |= {"archived": True, "locked": locked}
        await self.dispatch(thread["guild_id"], "THREAD_UPDATE", thread)

    def chat(self, channel: Json) -> None:
        """A member's message."""
        author = {"id": "1", "username": "member", "discriminator": "0", "avatar": None}
        self._write(self._blank(channel["id"]) | {"author": author}, {"content": "hello"})

    def delete_message(self, message: Json) -> None:
        self._act_on(message, "DELETE", {}, "")

    async def delete_channel(self, channel: Json) -> None:
        server, id_ = channel["guild_id"], channel["id"]
        for message in [one for one in self.messages[server].values() if one["channel_id"] == id_]:
            self.delete_message(message)
        self._servers_of_channels[id_] = self._remove_channel(id_)["guild_id"]
        await self.dispatch(server, "THREAD_DELETE" if "thread_metadata" in channel else "CHANNEL_DELETE", channel)

    async def set_access(self, server: str, *, allowed: bool) -> None:
        """To every channel. Interaction tokens need none."""
        if allowed:
            self._closed.discard(server)
        else:
            self._closed.add(server)
        [role] = self.guilds[server]["roles"]
        role["permissions"] = MEMBER if allowed else "0"
        await self.dispatch(server, "GUILD_ROLE_UPDATE", {"guild_id": server, "role": role})

    async def leave(self, server: str, *, outage: bool = False) -> None:
        self._left[server] = self.guilds.pop(server)
        await self.dispatch(server, "GUILD_DELETE", {"id": server} | ({"unavailable": True} if outage else {}))

    async def join(self, server: str, *, outage: bool = False) -> None:
        guild = self.guilds[server] = self._left.pop(server, None) or self.guilds[server]
        guild.pop("unavailable", None)
        await self.dispatch(server, "GUILD_CREATE", guild | ({"unavailable": False} if outage else {}))
        guild["unavailable"] = False  # As it is sent at each later start.

    async def drop_gateway(self, *, resumable: bool, code: int = 4000) -> None:
        """It stays down until `gateway_is_up` is set."""
        self.gateway_is_up.clear()
        self._missed = [] if resumable else None
        await asyncio.gather(*(socket.close(code=code) for socket in self.sockets.values()))

    async def dispatch(self, guild_id: str, event: str, data: Json) -> None:
        if self._missed is None:
            await super().dispatch(guild_id, event, data)
        else:
            self._missed.append((guild_id, event, data))

    async def _identify(self, socket: web.WebSocketResponse, data: Json) -> None:
        await self.gateway_is_up.wait()
        await super()._identify(socket, data)
        self.handshakes.append("identify")

    async def _resume(self, socket: web.WebSocketResponse) -> None:
        self.waiting_at_the_gateway = True
        await self.gateway_is_up.wait()
        self.waiting_at_the_gateway = False
        if self._missed is None:
            await super()._resume(socket)
            return
        missed, self._missed, self.sockets[0, 1] = self._missed, None, socket
        for event in missed:
            await self.dispatch(*event)
        await socket.send_json({"op": 0, "s": next(self._serial), "t": "RESUMED", "d": {}})
        self.handshakes.append("resume")

    async def _rest(self, request: web.Request) -> web.Response:
        path = request.match_info["path"].split("/")
        exchange = next((self.exchanges[part] for part in path if part in self.exchanges), None)
        channel_id = exchange.payload["channel_id"] if exchange else path[1]
        server = self.channels.get(channel_id, {}).get("guild_id") or self._servers_of_channels.get(channel_id)
        line = f"{request.method} {'/'.join(path)}"
        failure = server and (self._injected(server, line) or self._obstacle(server, channel_id, line))
        if not failure:
            return await self._answer_or_hang(request, server, line)
        self.refused[failure.server] += 1
        if failure.lands:
            await super()._rest(request)
        body = {"code": failure.code, "message": "injected", "retry_after": failure.retry_after}
        # discord.py takes a 429 without `Via` for a ban.
        headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
        return web.Response(status=failure.status, body=json.dumps(body), headers=headers)

    async def _answer_or_hang(self, request: web.Request, server: str | None, line: str) -> web.Response:
        hang = next((h for h in self._hangs if h.server == server and not h.reached and re.match(h.route, line)), None)
        if hang is None:
            return await super()._rest(request)
        if hang.lands_with is not None:
            response = await super()._rest(request)
            if hang.reached or hang.lands_with not in (response.text or ""):
                return response
        hang.reached = True
        await hang.release.wait()
        return web.Response(status=503)

    def _injected(self, server: str, line: str) -> Failure | None:
        for failure in self._failures:
            if failure.server == server and failure.hits < failure.times and re.match(failure.route, line):
                failure.hits += 1
                return failure
        return None

    def _obstacle(self, server: str, channel_id: str, line: str) -> Failure | None:
        by_token, thread = re.match(BY_TOKEN, line), self.channels.get(channel_id, {}).get("thread_metadata", {})
        if self.token_is_reset and not by_token:
            return Failure(server, line, 401)
        if server in self._left or (server in self._closed and not by_token):
            return Failure(server, line, 403, 50001)
        if thread.get("archived") and not line.startswith("GET"):
            if thread["locked"]:
                return Failure(server, line, 403, 160005)
            if not line.startswith("POST"):
                return Failure(server, line, 400, 50083)
            thread["archived"] = False
        return None
