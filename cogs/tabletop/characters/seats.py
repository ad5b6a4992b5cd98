"""A character that is rerolled or deleted loses its seats, which its owner should know first."""

from dataclasses import replace

from bot.tabletop.rules.sheet import Character
from bot.tabletop.sessions.service import Sessions
from cogs.core.cards import Card
from cogs.core.client import Interaction
from cogs.core.text import at_most, bold, listed


async def with_seat_warning(sessions: Sessions, interaction: Interaction, question: Card, character: Character) -> Card:
    titles = [bold(session.title) for session in await sessions.with_character(character)]
    if not titles:
        return question
    warning = f"You would lose your seat in {listed(at_most(3, titles))}, until you `/session join` again."
    return replace(question, text=f"{question.text}\n{warning}")
