"""The stand-in, with the application's settings and the routes that only `critfizzle doctor` uses."""

from aiohttp import web

from tests.wire import limits
from tests.wire.standin import Standin


class DoctorStandin(Standin):
    def __init__(self, **options):
        super().__init__(**options)
        self.settings = {"integration_types_config": {"0": {}, "1": {}}}
        self.answer(r"GET users/@me/guilds", self._servers)
        self.answer(r"GET guilds/(\d+)", self._server)
        self.answer(r"PATCH channels/(\d+)", self._edit_thread)

    def _application(self, body):
        return super()._application(body) | self.settings

    def _write(self, *arguments, **options):
        """Discord answers with each upload's address in place of its name."""
        message = super()._write(*arguments, **options)
        urls = {f"attachment://{file['filename']}": file["url"] for file in message["attachments"]}
        for part in limits.walk(message["components"]):
            for media in (item["media"] for item in part.get("items", [])):
                self._refuse_if(media["url"] not in urls, f"no such upload as {media['url']}")
                media["url"] = urls[media["url"]]
        return message

    async def _download(self, request):
        is_kept = request.match_info["id"] in self.files
        return await super()._download(request) if is_kept else web.Response(status=404)

    def _servers(self, _):
        return [
            {"id": id_, "name": server["name"], "permissions": server["roles"][0]["permissions"]}
            for id_, server in self.guilds.items()
        ]

    def _server(self, _, id_):
        """The gateway alone sends the rest."""
        return {key: self.guilds[id_][key] for key in ("id", "name", "owner_id", "roles")}

    def _edit_thread(self, body, id_):
        self._reach(id_)["thread_metadata"].update(body)
        return self.channels[id_]
