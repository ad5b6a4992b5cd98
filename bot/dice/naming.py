"""What the name of a macro or a stat looks like, so that none can be taken for notation."""

import re

from bot.dice import request
from bot.dice.errors import DiceError
from bot.dice.parser import TERM_START
from bot.dice.scanner import FUNCTION, LETTER, Scanner, clean
from bot.dice.syntax import Number

MAX_WORDS = 4

# \w leaves out combining marks, which many scripts cannot do without.
_IN_WORD = r"(?:[\w']|[^\x00-\x7f≤≥≠])"
WORD = rf"(?!{TERM_START}|(?:adv|dis|disadv|advantage|disadvantage)(?!{_IN_WORD})){LETTER}{_IN_WORD}*+"
WORDS = rf"{WORD}(?: ++{WORD}){{0,{MAX_WORDS - 1}}}"
STAT = rf"@(?P<stat>{_IN_WORD}*+)"

_NAME = re.compile(rf"(?!(?:{FUNCTION})\Z){WORDS}")
_UNFINISHED = re.compile(rf"(?:\A|[-+*/%<>=,;(){{]|(?:\A|[;)]) *+[0-9]++(?: *+[x#])?) *+(?P<name>{STAT}|{WORDS})\Z")


def is_name(text: str) -> bool:
    return _NAME.fullmatch(Scanner(text).folded) is not None


def is_plain(text: str) -> bool:
    """Whether `text` is a roll that means the same whatever macros and stats there are."""
    try:
        rolls = request.parse(clean(text))
    except DiceError:
        return False
    # "3 sword" is a number with a comment, unless there is such a macro.
    return not any(isinstance(roll.tree, Number) and roll.comment for roll in rolls)


def unfinished_name(text: str) -> int | None:
    """Where the name starts that `text` may end in the middle of. None for plain dice."""
    if not text.strip():
        return len(text)
    found = None if is_plain(text) else _UNFINISHED.search(Scanner(text).folded)
    return found.start("name") if found else None
