"""simcord's browser page, with a running clock and automatic updates.

simcord is built for tests: its clock stands still, and its page changes only when asked to. This is the only module
that reaches into simcord's private parts, and the reason why its version is pinned exactly.
"""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib import resources
from typing import Any

from simcord import ChannelHandle, Env, MemberActor
from simcord.components import walk_components
from simcord.preview import Preview
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

log = logging.getLogger(__name__)

TICK = 0.25
MAX_STEP_SECONDS = 10
"""After the computer has slept, the clock catches up in steps, so that clicks are handled between them."""


def seconds_behind(env: Env) -> float:
    return max(0, (datetime.now(UTC) - env.now()).total_seconds())


@dataclass
class _Shown:
    """What one browser tab has been sent."""

    events: int = 0
    controls: dict[str, tuple[str, int]] = field(default_factory=dict)
    """For each place on a message: the id of the control there, and the first revision that showed it."""


class _PatchedServer(PreviewServer):
    async def _static(self, request: Any) -> Any:
        response = await super()._static(request)
        if request.path == "/app.js":
            response.text += resources.files(__package__).joinpath("live_page.js").read_text("utf-8")
        return response


class LivePage(Preview):
    def __init__(self, env: Env, channel: ChannelHandle, members: Sequence[MemberActor], port: int) -> None:
        super().__init__(
            env,
            channel,
            tuple(members),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US",
            timezone="UTC",
            presentation_time=None,
            assets=None,
            port=port,
        )
        self._server = _PatchedServer(self, port)
        self._lock = asyncio.Lock()  # simcord refuses an operation that overlaps another, so they queue here.
        self._shown: dict[str, _Shown] = {}

    async def keep_time(self) -> None:
        """Run the bot's timers and show what they send, until the page's own menu ends the session."""
        while not self._closed:
            async with self._lock:
                try:
                    await self.env.advance_time(min(seconds_behind(self.env), MAX_STEP_SECONDS))
                except TimeoutError:
                    log.warning("The bot is slow to finish its timed work.")
                self._publish_changes()
            await asyncio.sleep(TICK)

    def _publish_changes(self) -> None:
        for page in list(self._pages.values()):
            if self._shown[page.id].events != len(self.env.backend.transcript):
                self._publish(page, reason="refresh")

    def _publish(self, page: _Page, *, reason: Any = "action") -> None:
        self._advance_presentation_time()
        super()._publish(page, reason=reason)
        shown = self._shown.setdefault(page.id, _Shown())
        shown.events = len(self.env.backend.transcript)
        for message in page.snapshot["messages"].values():
            for control in walk_components(message["components"]):
                place, id_ = control.get("control_key"), control.get("custom_id")
                if place and id_ and (place not in shown.controls or shown.controls[place][0] != id_):
                    shown.controls[place] = (id_, page.revision)

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self._lock:
            self._publish_changes()
            page = self._get_page(context_id)
            if self._targets_same_control(page, body):
                body = {**body, "published_revision": page.revision}
            return await super()._action(context_id, body)

    def _targets_same_control(self, page: _Page, action: Mapping[str, Any]) -> bool:
        """simcord refuses whatever is sent from a page that is one revision behind, as any page is just after a change.

        That is right in one case only. A click names a place, not an id, so it must not land on a newer control there.
        """
        _, since = self._shown[page.id].controls.get(action.get("control_key", ""), ("", 0))
        return bool(action.get("published_revision", 0) >= since)
