"""The options that hosts put in their addresses, on a loopback server with TLS, and behind a real PgBouncer."""

import asyncio
import socket

import pytest

from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.core.errors import Unavailable
from bot.db import backups
from bot.db.drivers import postgres
from bot.db.drivers.postgres_address import parse
from bot.db.protocols import StoreError
from bot.db.store import Store
from tests.databases import PASSWORD, contents
from tests.wire import check
from tests.wire.people import RUN


@pytest.fixture(autouse=True)
def no_settings_of_the_developers(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("PGSSLMODE", "PGSSLROOTCERT", "PGCHANNELBINDING"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def address(cluster):
    """By the name on the server's certificate."""
    return cluster.new_database().replace("127.0.0.1", "localhost")


@pytest.fixture
def public_authority(cluster, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(cluster.certificate))


@pytest.fixture(scope="module")
def pooler(cluster):
    with cluster.pgbouncer("transaction") as address:
        yield address


async def pay(store, server=1):
    async with store.transaction(server) as tx:
        await ledger_repo.transfer(tx, server, ARENA, 5, 10, "start", at=0)
        await ledger_repo.size(tx)


async def ask(address, query):
    store = await Store.open(address)
    try:
        await pay(store)
        return (await store.reader.one(query))[0]
    finally:
        await store.close()


async def error_message(address):
    with pytest.raises(StoreError) as caught:
        await Store.open(address)
    assert PASSWORD not in str(caught.value)
    return str(caught.value)


HOSTS = {
    "Heroku, Render and Railway": "",
    "Neon": "sslmode=require&channel_binding=require",
    "Neon, for Prisma": "sslmode=require&channel_binding=require&connect_timeout=15&pool_timeout=15",
    "Supabase's pooler": "pgbouncer=true&connection_limit=1",
    "Supabase, through Vercel": "sslmode=require&supa=base-pooler.x",
    "RDS": "sslmode=verify-full&sslrootcert={certificate}",
    "the system's roots": "sslmode=verify-full",
    "the same, by name": "sslmode=verify-full&sslrootcert=system",
    "Prisma": "sslaccept=strict&sslcert={certificate}&socket_timeout=5",
    "Node": "sslmode=no-verify",
    "JDBC": "ssl=true&prepareThreshold=0",
    "libpq": "keepalives=1&keepalives_idle=30&gssencmode=disable&application_name=bot&target_session_attrs=read-write",
}


@pytest.mark.parametrize("host", HOSTS)
async def test_a_hosts_options_work_over_tls(cluster, address, public_authority, host):
    address = f"{address}&{HOSTS[host].format(certificate=cluster.certificate)}"
    assert await ask(address, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
    assert len((await contents(address))["ledger"]) == 1


STRICT = [
    "channel_binding=require",
    "sslmode=verify-full",
    "sslmode=verify-ca",
    "sslrootcert=system",
    "sslaccept=strict",
]


@pytest.mark.parametrize("option", STRICT)
async def test_an_option_that_promises_the_right_server_refuses_another(cluster, address, monkeypatch, option):
    assert "add sslrootcert=FILE" in await error_message(f"{address}&{option}")
    monkeypatch.setenv("SSL_CERT_FILE", str(cluster.certificate))
    assert "mismatch" in await error_message(f"{address.replace('localhost', '127.0.0.1')}&{option}")


async def test_channel_binding_trusts_the_operators_authority_and_may_come_from_the_environment(
    cluster, address, monkeypatch
):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    assert "certificate fails" in await error_message(address)
    assert await ask(f"{address}&sslrootcert={cluster.certificate}", "SELECT 1")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("channel_binding=require&sslmode=disable", "channel_binding=require needs TLS"),
        ("channel_binding=required", "channel_binding must be one of"),
        ("sslmode=on", "sslmode must be one of"),
        ("gssencmode=require", "cannot do what gssencmode asks"),
        ("require_auth=scram-sha-256", "cannot do what require_auth asks"),
        ("sslmode=verify-full&sslrootcert=absent.pem", "absent.pem, is missing"),
        ("connect_timeout=soon", "whole number of seconds"),
        ("sslmod=require", '"sslmod"'),
        ("default_transaction_read_only=on", "it is read-only"),
        ("role=pg_read_all_data", "may not create tables"),
        ("search_path=absent", "schema does not exist"),
    ],
)
async def test_what_cannot_work_is_named(address, options, cause):
    assert cause in await error_message(f"{address}&{options}")


async def test_a_database_that_cannot_hold_every_name_is_refused(cluster):
    cluster.sql("CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    assert "encoding is LATIN1" in await error_message(cluster.address.removesuffix("postgres") + "latin")


async def test_an_extensions_table_is_not_another_programs(cluster):
    schema = cluster.new_schema()
    cluster.sql(f"CREATE TABLE {schema}.maps (id BIGINT); ALTER EXTENSION plpgsql ADD TABLE {schema}.maps")
    assert await ask(f"{cluster.address}?search_path={schema}", "SELECT 1")


async def test_connect_timeout_ends_the_wait_for_a_silent_server():
    assert parse("postgresql://db/bot?connect_timeout=15").connect_timeout == 15
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"postgresql://bot@127.0.0.1:{silent.getsockname()[1]}/bot?connect_timeout=1"
        assert "does not answer in time" in await error_message(address)


def test_an_address_is_read_as_people_paste_it():
    assert parse("postgres://ada@azure:p@ss@db/bot?").dsn == "postgres://ada%40azure:p%40ss@db/bot?"
    neon = parse("postgresql://db/bot?options=endpoint%3Dep-1%20-c%20search_path%3Dbot")
    assert (neon.dsn, neon.search_path) == ("postgresql://db/bot?options=endpoint%3Dep-1", "bot")
    with pytest.raises(Unavailable, match="put the password in place"):
        parse("postgresql://postgres:[YOUR-PASSWORD]@db/postgres")


async def test_only_a_direct_connection_keeps_prepared_statements(cluster, pooler):
    query = "SELECT COUNT(*) FROM pg_prepared_statements"
    assert await ask(cluster.new_database(), query)
    assert not await ask(f"{pooler}?search_path={cluster.new_schema()}", query)


@pytest.mark.parametrize("option", ["search_path=", "schema=", "options=-c%20search_path%3D", "pgbouncer=true&schema="])
async def test_two_bots_share_a_pooler_and_each_keeps_to_its_schema(cluster, pooler, option):
    async def top_up_once(store, server):
        async with store.transaction(server) as tx:
            if not await ledger_repo.balance(tx, server, 5):
                await ledger_repo.transfer(tx, server, ARENA, 5, 10, "start", at=0)
        assert await ledger_repo.balance(store.reader, server, 5) == 10

    ours, theirs = cluster.new_schema(), cluster.new_schema()
    stores = [await Store.open(f"{pooler}?{option}{schema}") for schema in (ours, ours, theirs)]
    await asyncio.gather(*(top_up_once(store, server) for server in range(1, 21) for store in stores))
    await asyncio.gather(*(store.close() for store in stores))
    for schema in (ours, theirs):
        assert len((await contents(f"{cluster.address}?search_path={schema}"))["ledger"]) == 20


async def test_backups_pass_a_pooler_both_ways(cluster, pooler, tmp_path):
    first, second = (f"{pooler}?search_path={cluster.new_schema()}" for _ in range(2))
    await ask(first, "SELECT 1")
    await backups.backup(first, file := tmp_path / "backup.db")
    await backups.restore(file, second)
    assert await contents(first) == await contents(second) == await contents(file)


async def test_the_bot_settles_duels_through_a_pooler(cluster, pooler):
    address = f"{pooler}?search_path={cluster.new_schema()}"
    assert await check.run(check.duel, RUN, seed=1, size=3, database=address) == 0


async def test_a_pooler_in_session_mode(cluster):
    with cluster.pgbouncer("session") as address:
        assert await ask(f"{address}?search_path={cluster.new_schema()}", "SELECT COUNT(*) FROM ledger") == 1


async def test_a_pooler_that_allows_no_transactions_is_refused(cluster):
    with cluster.pgbouncer("statement") as address:
        assert "statement pooling mode" in await error_message(address)


async def test_a_stricter_default_isolation_does_not_hide_what_a_transaction_waited_for(address):
    store = await Store.open(f"{address}&default_transaction_isolation=serializable")
    async with store.transaction(1) as tx:
        assert tuple(await tx.one("SHOW transaction_isolation")) == ("read committed",)
    await store.close()


async def test_a_frozen_process_loses_its_lock_and_its_transaction(address, monkeypatch):
    monkeypatch.setattr(postgres, "IDLE_SECONDS", 0.3)
    frozen = await Store.open(address)
    monkeypatch.setattr(postgres, "IDLE_SECONDS", 10)
    successor = await Store.open(address)

    async def freeze():
        async with frozen.transaction(1) as tx:
            await pay(successor)
            await ledger_repo.transfer(tx, 1, ARENA, 5, 10, "start", at=0)

    with pytest.raises(Unavailable):
        await freeze()
    assert await ledger_repo.size(frozen.reader) == 1
    await asyncio.gather(frozen.close(), successor.close())
