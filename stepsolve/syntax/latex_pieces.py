"""Put pieces of LaTeX together."""

import re
from collections.abc import Iterable

_TALL = re.compile(r"\\(?:frac|begin|sum|prod|int|binom)")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def join(parts: Iterable[str]) -> str:
    """Pieces of LaTeX in a row, with a space only where a command would run into a letter."""
    result: list[str] = []
    for part in filter(None, parts):
        if result and part[0].isalpha() and _ENDS_IN_COMMAND.search(result[-1][-20:]):
            result.append(" ")
        result.append(part)
    return "".join(result)


def bracket(body: str, opener: str = "(", closer: str = ")") -> str:
    if _TALL.search(body):
        return join((r"\left", opener, body, r"\right", closer))
    return join((opener, body, closer))
