"""Databases for tests, and a PostgreSQL server and pooler of their own on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from bot.core.database_address import is_postgres
from bot.db import drivers
from bot.db.store import Store

PASSWORD = "s3cret"


async def open_unsynced(address):
    """Without fsync, which is faster and matters only in a power cut."""
    store = await Store.open(address)
    if not is_postgres(address):
        await store._driver._writer.connection.execute("PRAGMA synchronous = OFF")
    return store


async def contents(address):
    """Every row, by table."""
    async with drivers.read_snapshot(address) as db:
        return {table: set(map(tuple, await db.all(f"SELECT * FROM {table}"))) for table in await db.tables()}


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Cluster:
    def __enter__(self):
        # Debian keeps the server's programs off the PATH.
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        assert initdb, "--postgres needs PostgreSQL's initdb. On Debian: apt install postgresql"
        self._programs = Path(initdb).resolve().parent
        self._folder = Path(tempfile.mkdtemp())
        self._numbers = itertools.count()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port = _free_port()
        (self._folder / "password").write_text(PASSWORD)
        self._run_postgres(
            "initdb", "data", "--no-sync", "-U", "bot", "-A", "password", "--pwfile=password", "-E", "UTF8"
        )
        self.certificate = self._folder / "data" / "server.crt"  # Its own authority, and valid only for localhost.
        self._run(
            "openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
            "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost",
            "-keyout", "data/server.key", "-out", self.certificate,
        )  # fmt: skip
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off -c ssl=on"
        self._run_postgres("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def crash(self):
        self._run_postgres("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self):
        """It is a schema, which is much quicker to make."""
        return f"{self.address}?search_path={self.new_schema()}"

    @property
    def address(self):
        return f"postgresql://bot:{PASSWORD}@127.0.0.1:{self._port}/postgres"

    def new_schema(self):
        name = f"test{next(self._numbers)}"
        self.sql(f"CREATE SCHEMA {name}")
        return name

    def sql(self, statement):
        self._run_postgres("psql", self.address, "-c", statement)

    @contextmanager
    def pgbouncer(self, mode):
        """Gives its address. It has fewer sessions than the bot has connections, and lends them in turn."""
        program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        assert program, "--postgres needs PgBouncer. On Debian: apt install pgbouncer"
        port = _free_port()
        (self._folder / "users").write_text(f'"bot" "{PASSWORD}"')
        (settings := self._folder / f"{port}.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n"
            f"pool_mode = {mode}\ndefault_pool_size = 5\nserver_round_robin = 1\n"
        )
        with subprocess.Popen([program, "-q", settings], cwd=self._folder, user=self._user) as process:
            try:
                while not _listens(port):
                    assert process.poll() is None, "PgBouncer did not start"
                    time.sleep(0.02)
                yield self.address.replace(f":{self._port}/", f":{port}/")
            finally:
                process.kill()

    def _run_postgres(self, program, *arguments):
        self._run(self._programs / program, *arguments)

    def _run(self, *command):
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
