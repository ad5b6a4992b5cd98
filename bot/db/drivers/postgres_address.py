"""Reading a PostgreSQL address as hosts hand it out, with options that were meant for libpq, Prisma, Node or JDBC.

asyncpg knows some of libpq's options, and sends any other to the server as a setting, which stops the login.
"""

import os
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from bot.core.errors import Unavailable

DEFAULT_CONNECT_TIMEOUT = 10.0

_IGNORED = frozenset({
    # How another client sizes its pool and keeps its sockets.
    "connection_limit", "pool_timeout", "socket_timeout", "statement_cache_size", "max_connection_lifetime",
    "max_idle_connection_lifetime", "prepareThreshold", "keepalives", "keepalives_idle", "keepalives_interval",
    "keepalives_count", "tcp_user_timeout", "load_balance_hosts", "sslcompression", "sslsni", "uselibpqcompat",
    # Labels.
    "fallback_application_name", "supa", "workaround",
    # asyncpg always speaks UTF-8.
    "client_encoding",
})  # fmt: skip
_UNSUPPORTED = {
    # Each promises a protection that asyncpg cannot give, unless it has one of these values.
    "gssencmode": ("disable", "prefer"),
    "sslcertmode": ("allow",),
    "require_auth": (),
    "requirepeer": (),
    "sslcrldir": (),
    "sslidentity": (),
}
_CHOICES = {
    "sslmode": ("disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"),
    "channel_binding": ("disable", "prefer", "require"),
    "sslaccept": ("strict", "accept_invalid_certs"),
    "ssl": ("true", "1", "require", "false", "0"),
    "pgbouncer": ("true", "1", "false", "0"),
}
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
_VARIABLES = {"channel_binding": "PGCHANNELBINDING"} | {name: f"PG{name.upper()}" for name in ("sslmode", *_FILES)}
_SEARCH_PATH_OPTION = re.compile(r"(?:-c\s*|--)search[_-]path=(\S+)")


@dataclass(frozen=True)
class Target:
    dsn: str = field(repr=False)
    """With only those options that are for asyncpg or the server."""
    tls: ssl.SSLContext | None
    """None leaves TLS to the options in `dsn`."""
    connect_timeout: float
    search_path: str | None
    is_pooled: bool
    """A pooler may give each transaction another of the server's sessions."""


def parse(address: str, environment: Mapping[str, str] = os.environ) -> Target:
    """Raises `Unavailable`, with no part of the address but an option's name or file."""
    if "[YOUR-PASSWORD]" in address:
        raise Unavailable("put the password in place of [YOUR-PASSWORD]")
    base, _, query = address.partition("?")
    base = base.replace("@", "%40", max(base.count("@") - 1, 0))  # In a password, or in Azure's user@server.
    options = {name: value for name, variable in _VARIABLES.items() if (value := environment.get(variable))}
    options |= {name: value for name, value in parse_qsl(query.strip("&"), strict_parsing=True) if name not in _IGNORED}
    _require_supported(options)
    is_pooled = options.pop("pgbouncer", "") in ("true", "1")
    timeout, search_path, tls = _pop_timeout(options), _pop_search_path(options), _resolve_tls(options)
    return Target(f"{base}?{urlencode(options)}", tls, timeout, search_path, is_pooled)


def _require_supported(options: dict[str, str]) -> None:
    for name, harmless in _UNSUPPORTED.items():
        if (value := options.pop(name, None)) and value not in harmless:
            raise Unavailable(f"the bot cannot do what {name} asks. Remove it, and use sslmode=verify-full")
    for name, choices in _CHOICES.items():
        if name in options and options[name] not in choices:
            raise Unavailable(f"{name} must be one of {', '.join(choices)}")


def _pop_timeout(options: dict[str, str]) -> float:
    if not re.fullmatch(r"[0-9]{1,6}", seconds := options.pop("connect_timeout", "0")):
        raise Unavailable("connect_timeout must be a whole number of seconds")
    return int(seconds) or DEFAULT_CONNECT_TIMEOUT


def _pop_search_path(options: dict[str, str]) -> str | None:
    """It is set in each transaction instead, since a pooler refuses or ignores it at login."""
    path = options.pop("search_path", None) or options.pop("currentSchema", None)
    if schema := options.pop("schema", None):
        path = '"' + schema.replace('"', '""') + '"'
    if found := _SEARCH_PATH_OPTION.search(switches := options.get("options", "")):
        path, options["options"] = found[1], switches.replace(found[0], "").strip()
        if not options["options"]:
            del options["options"]
    return path


def _resolve_tls(options: dict[str, str]) -> ssl.SSLContext | None:
    """Translate the TLS `options` to libpq's, and return a context if the system's CA certificates are to be used."""
    if "sslaccept" in options and "sslcert" in options and "sslkey" not in options:
        options["sslrootcert"] = options.pop("sslcert")  # Prisma's name for it.
    if options.pop("ssl", "") in ("true", "1", "require"):
        options.setdefault("sslmode", "require")
    if options.get("sslmode") == "no-verify":
        options["sslmode"] = "require"
    # asyncpg has no channel binding. Its purpose is to expose a man in the middle, as a checked certificate does.
    for name, strict in (("channel_binding", "require"), ("sslaccept", "strict"), ("sslrootcert", "system")):
        if options.get(name) == strict:
            if options.get("sslmode") == "disable":
                raise Unavailable(f"{name}={strict} needs TLS, which sslmode=disable turns off")
            options["sslmode"] = "verify-full"
    for name in ("channel_binding", "sslaccept"):
        options.pop(name, None)
    wants_system_roots = options.get("sslrootcert") == "system"
    if wants_system_roots:
        del options["sslrootcert"]
    for name in _FILES:
        if name in options and options.get("sslmode") != "disable" and not os.access(options[name], os.R_OK):
            raise Unavailable(f"its {name}, {options[name]}, is missing or may not be read")
    usual_root = os.path.expanduser("~/.postgresql/root.crt")  # noqa: PTH111 - pathlib's raises when there is no home.
    has_own_root = "sslrootcert" in options or os.access(usual_root, os.R_OK)
    if wants_system_roots or (options.get("sslmode", "").startswith("verify") and not has_own_root):
        return _system_ca_context(options)
    return None


def _system_ca_context(options: dict[str, str]) -> ssl.SSLContext:
    """It checks the host's name even for verify-ca, since anyone can get a certificate from a public authority."""
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])  # For sslnegotiation=direct.
    if "sslcert" in options:
        context.load_cert_chain(options["sslcert"], options.get("sslkey"), lambda: options.get("sslpassword", ""))
    if "sslcrl" in options:
        context.load_verify_locations(options["sslcrl"])
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    if options.get("ssl_min_protocol_version") == "TLSv1.3":
        context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context
