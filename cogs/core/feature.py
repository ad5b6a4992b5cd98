"""The base of every cog."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import ClassVar, TypeVar, dataclass_transform

from discord.ext import commands

from bot.servers.settings.service import Area
from cogs.core.client import Client, Route

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])


def route(name: str, *, always: bool = False) -> Callable[[Handler], Handler]:
    """Handle the controls whose id is `address(name, ...)`. The arguments arrive as strings.

    Messages outlive releases, so a route's name and arguments never change. With `always`, the route works even
    if the server has switched off the cog's area, so that a game under way can be finished.
    """

    def mark(handler: Handler) -> Handler:
        vars(handler)["route"] = name, always
        return handler

    return mark


@dataclass_transform()
@dataclass
class Feature(commands.Cog):
    """Every subclass becomes a dataclass. Its fields are the services that it uses, filled in by `bot.app.wiring`."""

    client: Client
    area: ClassVar[Area | None] = None
    """The switch that turns off this cog's commands and routes."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(cls)

    async def cog_load(self) -> None:
        for command in self.walk_app_commands():
            command.extras.setdefault("area", self.area)
        for attribute, function in inspect.getmembers(type(self), inspect.isfunction):
            if "route" in vars(function):
                name, always = vars(function)["route"]
                if name in self.client.routes:
                    raise ValueError(f"Two handlers claim the route {name}")
                self.client.routes[name] = Route(getattr(self, attribute), None if always else self.area)
