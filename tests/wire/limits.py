"""What Discord would refuse, or would let through to the harm of a server."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema_rs
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

Json = dict[str, Any]

# Discord's OpenAPI description is not part of the project. Without it, every check but `against_spec` still runs.
SPEC = Path(__file__).resolve().parents[3] / "shared" / "data" / "discord_openapi.json"
NO_SPEC = f"requests are not checked against Discord's schemas, since there is no {SPEC}"
EPHEMERAL, SILENT, COMPONENTS_V2 = 1 << 6, 1 << 12, 1 << 15
MASKED_LINK = "[a](http://a.invalid)"


@cache
def _schema(name: str) -> Json:
    components = json.loads(SPEC.read_text("utf-8"))["components"]
    # The spec types ids as strings; the service takes integers too, and discord.py sends them.
    components["schemas"]["SnowflakeType"] = {"type": ["string", "integer"]}
    return {"$ref": f"#/components/schemas/{name}", "components": components}


@cache
def _quick_validator(name: str) -> jsonschema_rs.Draft202012Validator:
    """In Python, validating would be most of the stand-in's work. That one is kept for its better reasons."""
    return jsonschema_rs.Draft202012Validator(_schema(name))


def against_spec(name: str, body: Any) -> Iterator[str]:
    """Yield the reason, if any, why Discord's OpenAPI schema `name` rejects `body`."""
    if not SPEC.exists() or _quick_validator(name).is_valid(body):
        return
    error = best_match(Draft202012Validator(_schema(name)).iter_errors(body))
    if error:
        while error.context:
            error = max(error.context, key=lambda e: len(e.absolute_path))
        yield f"{name}: {error.validator} at {error.json_path}: {error.message[-160:]}"


def walk(components: list[Json] | None) -> Iterator[Json]:
    """Yield every component of a message or modal, nested ones included."""
    for item in components or []:
        yield item
        yield from walk(item.get("components"))
        yield from walk([item[key] for key in ("accessory", "component") if key in item])


def displayed(message: Json) -> list[str]:
    return [c["content"] for c in walk(message.get("components")) if c["type"] == 10]


def embed_texts(message: Json) -> Iterator[str]:
    for embed in message.get("embeds") or []:
        yield from (embed.get("title", ""), embed.get("description", ""))
        yield from (embed.get("footer", {}).get("text", ""), embed.get("author", {}).get("name", ""))
        for field in embed.get("fields", []):
            yield from (field["name"], field["value"])


def text_of(message: Json) -> str:
    """All that a reader sees in a message."""
    parts = [message.get("content"), *displayed(message), *embed_texts(message)]
    return "\n".join(filter(None, parts))


def refusals(message: Json) -> Iterator[str]:
    """Yield the breaches of limits that the docs state and the schema cannot express."""
    parts = list(walk(message.get("components")))
    ids = [c["custom_id"] for c in parts if c.get("custom_id")]
    if len(ids) != len(set(ids)):
        yield "a custom_id stands twice in one message"
    if sum(map(len, embed_texts(message))) > 6000:
        yield "embeds hold over 6000 characters"
    if not (text_of(message).strip() or parts or message.get("attachments") or message.get("embeds")):
        yield "empty message"
    if (message.get("flags") or 0) & COMPONENTS_V2:
        if message.get("content") or message.get("embeds"):
            yield "content or embeds beside Components V2"
        if len(parts) > 40 or sum(map(len, displayed(message))) > 4000:
            yield "Components V2 message over 40 components or 4000 characters"
    elif len(message.get("components") or []) > 5:
        yield "over 5 action rows"


def hazards(body: Json, *, pings_by_default: bool) -> Iterator[str]:
    """Yield the ways in which text typed by a user would stop being plain text."""
    pingable = "\n".join([body.get("content") or "", *displayed(body)])
    allowed = body.get("allowed_mentions")
    everyone = pings_by_default if allowed is None else "everyone" in (allowed.get("parse") or [])
    if everyone and re.search("@everyone|@here", pingable):
        yield "pings everyone"
    rendered = [pingable]
    for embed in body.get("embeds") or []:
        rendered += [embed.get("description", ""), *(f["value"] for f in embed.get("fields", []))]
    outside_code = re.sub(r"```.*?```|`[^`]*`", "", "\n".join(rendered), flags=re.S)
    if re.search(r"(?<!\\)" + re.escape(MASKED_LINK), outside_code):
        yield "a user's text is rendered as a masked link"


def calls(body: Json) -> set[str]:
    """The mentions of members and roles that this request both writes and allows to notify."""
    allowed = body.get("allowed_mentions") or ({} if "allowed_mentions" in body else {"parse": ["users", "roles"]})
    text, found = "\n".join([body.get("content") or "", *displayed(body)]), set()
    for sign, id_ in re.findall(r"<@(&?)(\d+)>", text):
        kind = "roles" if sign else "users"
        if kind in (allowed.get("parse") or []) or id_ in map(str, allowed.get(kind) or []):
            found.add(f"<@{sign}{id_}>")
    return found


def command_size(node: Json) -> int:
    """Characters that count toward a command's limit of 8000."""
    own = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(command_size, (node.get("options") or []) + (node.get("choices") or [])))
