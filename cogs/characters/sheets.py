"""A character's sheet, of either kind."""

import discord

from bot.hosting.characters import Character
from cogs.characters import generic_sheet
from cogs.characters.tirae.sheet_cards import sheet_card
from cogs.core.cards import Card


def sheet_of(character: Character, player: discord.abc.User) -> Card:
    if character.sheet.species:
        return sheet_card(character, player)
    return generic_sheet.sheet(character, player.display_name)
