"""The requests that the local page's own script makes, without a browser."""

import itertools

import aiohttp
from simcord.components import walk_components


class Tab:
    def __init__(self, url):
        self._origin, capability = url.split("/#")
        self._session = aiohttp.ClientSession(headers={"X-Simcord-Capability": capability}, raise_for_status=True)
        self._request_ids = map(str, itertools.count())
        self._sequence = 0

    async def __aenter__(self):
        self.state = await self._call("POST", "pages", {})
        self._session.headers["X-Simcord-Context"] = self.state["context"]["id"]
        return self

    async def __aexit__(self, *_):
        await self._session.close()

    @property
    def messages(self):
        return list(self.state["messages"].values())

    async def script(self):
        async with self._session.get(f"{self._origin}/app.js") as response:
            return await response.text()

    async def poll(self):
        self.state = await self._call("GET", "state")

    async def commands(self):
        return {" ".join(entry["path"]): entry for entry in (await self._call("GET", "commands"))["entries"]}

    async def slash(self, name, /, **options):
        entry = (await self.commands())[name]
        command = {"command_id": entry["commandId"], "schema_fingerprint": entry["schemaFingerprint"]}
        return await self.act("run_command", path=entry["path"], options=options, **command)

    async def press(self, label):
        [(message, button)] = [
            (message, part)
            for message in self.messages
            for part in walk_components(message["components"])
            if part.get("label") == label
        ]
        return await self.act("click", target_id=message["id"], control_key=button["control_key"])

    async def act(self, kind, **details):
        """Act on the page as it was at the last poll. True if the action was accepted."""
        envelope = {
            "protocol_version": 3,
            "sequence": self._sequence + 1,
            "request_id": next(self._request_ids),
            "generation": self.state["context"]["generation"],
            "bot_generation": self.state["botGeneration"],
            "published_revision": self.state["publishedRevision"],
        }
        receipt = await self._call("POST", "action", {"kind": kind, **envelope, **details})
        self._sequence = receipt["expectedSequence"]
        if kind != "close":
            await self.poll()
        return not receipt["rejected"]

    async def _call(self, method, path, body=None):
        async with self._session.request(method, f"{self._origin}/api/{path}", json=body) as response:
            return await response.json()
