"""What a member typed: evened out for reading, and quoted back in a refusal."""

import re
import unicodedata

_MAX_QUOTE_LENGTH = 40


def spelled_plainly(typed: str) -> str:
    """In lower case, with single spaces, `−` as `-` and `½` as `1/2`."""
    # 1½ keeps its sign, which nothing reads: spelled out, it would pass for 11/2, or for a 1 and a 1/2.
    spread = re.sub(r"(?<!\d)[¼-¾⅐-⅞](?!\d)", lambda sign: unicodedata.normalize("NFKC", sign[0]), typed)
    return " ".join(spread.replace("\N{FRACTION SLASH}", "/").replace("−", "-").lower().split())


def quoted(typed: str) -> str:
    return f"“{typed.strip()[:_MAX_QUOTE_LENGTH]}”"


def did_you_mean(names: list[str]) -> str:
    return f"Did you mean {' or '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}?"
