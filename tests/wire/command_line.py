"""The command line as an operator meets it: a process, with none of the developer's own settings."""

import asyncio
import atexit
import os
import socket
import sys
from typing import NamedTuple

TIMEOUT = 60

# A port of our own on which nothing listens. It is every run's default, so that no test can reach the real Discord.
_closed_port = socket.socket()
_closed_port.bind(("127.0.0.1", 0))
atexit.register(_closed_port.close)
NOWHERE = f"127.0.0.1:{_closed_port.getsockname()[1]}"


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def output(self):
        return self.out + self.err

    @property
    def complaint(self):
        """The single line with which the program gave up."""
        assert self.status == 1, self.output
        [line] = self.output.splitlines()
        return line


async def start(*words, folder, env=None, python=("-m", "bot")):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("CRITFIZZLE_", "DISCORD_", "DYNO"))
    }
    addresses = {"CRITFIZZLE_API_BASE": f"http://{NOWHERE}/api/v10", "CRITFIZZLE_GATEWAY_URL": f"ws://{NOWHERE}/"}
    return await asyncio.create_subprocess_exec(
        sys.executable,
        *python,
        *words,
        cwd=folder,
        env=inherited | addresses | (env or {}),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )


async def finish(process):
    try:
        out, err = await asyncio.wait_for(process.communicate(), TIMEOUT)
    except TimeoutError:
        process.kill()
        raise
    return Finished(process.returncode, out.decode(), err.decode())


async def critfizzle(*words, **options):
    return await finish(await start(*words, **options))
