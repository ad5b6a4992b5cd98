"""Reading the operator's config file."""

from pathlib import Path

from bot import encoding
from bot.fatal import Fatal
from bot.toml_files import syntax

BACKSLASH_ADVICE = r"write a Windows path in single quotes, as in 'C:\bots\critfizzle.db'"


def read(path: Path) -> dict[str, object]:
    try:
        # A wrong guess at the encoding would quietly open another database.
        return syntax.load(encoding.decode(path.read_bytes(), guess=False), backslash_advice=BACKSLASH_ADVICE)
    except OSError as error:
        raise Fatal(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise Fatal(f"Cannot read {path}: save it as UTF-8.") from None
    except syntax.BadSyntax as fault:
        raise Fatal(f"Line {fault.line} of {path} is not valid TOML: {fault}.") from None
