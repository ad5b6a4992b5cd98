"""A character's sheet, of either kind."""

import discord

from bot.tabletop.rules.sheet import Character
from cogs.core.cards import Card
from cogs.tabletop.characters import generic_sheet
from cogs.tabletop.characters.tirae.sheet_cards import sheet_card


def sheet_of(character: Character, player: discord.abc.User) -> Card:
    if character.sheet.species:
        return sheet_card(character, player)
    return generic_sheet.sheet(character, player.display_name)
