"""What the doctor finds, printed as it is found."""

import discord

PERMISSION_NAMES = {"read_messages": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}
"""Where Discord's own words are not discord.py's."""


class Report:
    def __init__(self) -> None:
        self.problems = 0
        self.is_complete = False

    def ok(self, subject: str, text: str) -> None:
        _print("ok", subject, text)

    def note(self, subject: str, text: str) -> None:
        """Worth knowing, but the bot works."""
        _print("note", subject, text)

    def problem(self, subject: str, text: str, remedy: str = "") -> None:
        """The remedy may be left out only if the text gives it."""
        self.problems += 1
        _print("PROBLEM", subject, f"{text} {remedy}".strip())

    def finish(self) -> None:
        self.is_complete = True
        print(f"\nProblems: {self.problems}." if self.problems else "\nNo problems.")


def missing_permissions(needed: discord.Permissions, held: discord.Permissions) -> str:
    """The names of the needed permissions that are not held."""
    missing = [] if held.administrator else [name for name, is_set in needed & ~held if is_set]
    return ", ".join(PERMISSION_NAMES.get(name, name.replace("_", " ").title()) for name in missing)


def _print(verdict: str, subject: str, text: str) -> None:
    print(f"{verdict:8}{subject}: {text}", flush=True)
