"""Verification with the bot's own games."""

from functools import partial

from bot.app.games import MATCH_TYPES
from bot.matches.archive import verification

verify = partial(verification.verify, MATCH_TYPES)
verify_file = partial(verification.verify_file, MATCH_TYPES)
