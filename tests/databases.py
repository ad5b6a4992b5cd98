"""Databases for tests, and a PostgreSQL server of their own on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from bot.database_address import is_postgres
from bot.store import drivers
from bot.store.database import Store

PASSWORD = "s3cret"


async def open_unsynced(address):
    """For tests that never cut the power."""
    store = await Store.open(address)
    if not is_postgres(address):
        await store._driver._writer.connection.execute("PRAGMA synchronous = OFF")
    return store


async def contents(address):
    """Every row, by table."""
    async with drivers.still(address) as db:
        return {table: set(map(tuple, await db.all(f"SELECT * FROM {table}"))) for table in await db.tables()}


class Cluster:
    def __enter__(self):
        # Debian keeps the server's programs off the PATH.
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        assert initdb, "--postgres needs PostgreSQL's initdb. On Debian: apt install postgresql"
        self._programs, self._folder, self._numbers = (
            Path(initdb).resolve().parent,
            Path(tempfile.mkdtemp()),
            itertools.count(),
        )
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        (self._folder / "password").write_text(PASSWORD)
        self._call("initdb", "data", "--no-sync", "-U", "bot", "-A", "password", "--pwfile=password", "-E", "UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._call("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def crash(self):
        self._call("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self):
        """It is a schema, which is much quicker to make."""
        name, address = f"test{next(self._numbers)}", f"postgresql://bot:{PASSWORD}@127.0.0.1:{self._port}/postgres"
        self._call("psql", address, "-c", f"CREATE SCHEMA {name}")
        return f"{address}?search_path={name}"

    def _call(self, program, *arguments):
        command = [self._programs / program, *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
