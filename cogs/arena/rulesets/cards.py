"""The cards of /settings ruleset."""

from dataclasses import replace

from bot.arena.rulesets.parser import RulesetRefused
from bot.arena.rulesets.service import RulesetChange, RulesetVersion
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, confirmation
from cogs.core.text import clip, counted, paragraphs, plain

IMPORT = "settings.import_ruleset"
RESET = "settings.reset_ruleset"
MAX_CHANGES_SHOWN = 15
MAX_CHANGE_LENGTH = 80
_LOSS_WARNING = "The imported ruleset in force will be gone, so export it first if you want a copy."
_UPDATES_WARNING = "This server will no longer get updates to the standard ruleset."


def export(version: RulesetVersion) -> Card:
    which = "This server's own ruleset" if version.imported else "The standard ruleset"
    text = f"{which}. Change it in any text editor, then send it back with `/settings ruleset import`."
    return Card(text, file=("ruleset.toml", version.source.encode()))


def import_question(change: RulesetChange) -> Card:
    warning = _LOSS_WARNING if change.old.imported else _UPDATES_WARNING
    id_ = address(IMPORT, change.old.digest, change.new.digest)
    return replace(confirmation(_consequences(change, warning), "Import", id_), title="Import this ruleset?")


def reset_question(change: RulesetChange) -> Card:
    card = confirmation(_consequences(change, _LOSS_WARNING), "Reset", address(RESET, change.old.digest))
    return replace(card, title="Go back to the standard ruleset?")


def refusal(refused: RulesetRefused) -> Card:
    reasons = "\n".join(f"- {plain(reason)}" for reason in refused.reasons)
    return Card(paragraphs(reasons, refused.advice), refused.verdict.rstrip("."), Colour.CALL, "Nothing was changed.")


def _consequences(change: RulesetChange, warning: str) -> str:
    count = len(change.differences)
    lines = [f"**{counted(count, 'change')}**" if count else "No rule changes."]
    # Keys are safe in backticks: they hold only letters, digits and _.
    lines += [
        f"- `{key}`: {plain(clip(text, MAX_CHANGE_LENGTH))}" for key, text in change.differences[:MAX_CHANGES_SHOWN]
    ]
    if count > MAX_CHANGES_SHOWN:
        lines.append(f"- and {count - MAX_CHANGES_SHOWN} more")
    return paragraphs("\n".join(lines), f"Fights and challenges under way keep their rules. {warning}")
