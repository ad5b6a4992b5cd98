"""The limits of the numbers that a calculator takes."""

from bot.core.errors import Refusal


def require_between(name: str, number: int, least: int, most: int) -> None:
    if not least <= number <= most:
        raise Refusal(f"{name} must be from {least} to {most}.")
