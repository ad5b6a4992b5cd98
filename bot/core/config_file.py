"""Reading the operator's config file."""

from pathlib import Path

from bot.core import encoding
from bot.core.errors import Fatal
from bot.core.toml import syntax

BACKSLASH_ADVICE = r"write a Windows path in single quotes, as in 'C:\bots\critfizzle.db'"


def read(path: Path) -> dict[str, object]:
    try:
        decoded = encoding.decode(path.read_bytes())
        if decoded.is_guess:  # A wrong one would quietly open another database.
            raise encoding.NotText
        return syntax.load(decoded.text, backslash_advice=BACKSLASH_ADVICE)
    except OSError as error:
        raise Fatal(f"Cannot read {path}: {error.strerror}.") from None
    except encoding.NotText:
        raise Fatal(f"Cannot read {path}: save it as UTF-8.") from None
    except syntax.BadSyntax as fault:
        raise Fatal(f"Line {fault.line} of {path} is not valid TOML: {fault}.") from None
