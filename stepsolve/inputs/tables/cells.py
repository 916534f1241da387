"""What one cell holds: a number in one notation or two, a date, nothing, or text. A cell is never worked out."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from stepsolve.inputs.entries import entry_term
from stepsolve.inputs.floats import Stored
from stepsolve.inputs.typed import plain_characters
from stepsolve.limits import LIMITS
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Message

Place = Path | Message  # a table, as an error names it

PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?")
_CURRENCY = "".join(chr(code) for code in range(0x20C1) if unicodedata.category(chr(code)) == "Sc") + "元￥"
_DRESSED = re.compile(
    rf"""(?P<before>[-+(\s]*) (?P<prefix>[A-Z]{{0,2}}[{_CURRENCY}])? (?P<between>[-+(\s]*)
    (?P<digits>[\d.,](?:[\d.,'\s]*[\d.])?) (?P<exponent>[eE][-+]?\d{{1,4}})?
    (?P<inside>\s*\))? \s* (?P<suffix>[%‰{_CURRENCY}])? (?P<after>\s*[-)])?""",
    re.X,
)
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_DIGITS = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,'\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.'\s]\d{3})+)(?:,(\d+))?"),
}
_SCALES = {"%": -2, "‰": -3}
_FRACTION = re.compile(r"[-+]?(?:0|[1-9]\d*)/[1-9]\d*")
_YEAR, _MONTH = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])"
_DATE = re.compile(
    rf"""(?:\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d{{2,4}})(?:[ T].*)?
    | {_YEAR}[-/]{_MONTH} | {_MONTH}[-/]{_YEAR} | {_YEAR}[-/](?:{_YEAR}|\d\d) | {_YEAR}[- ]?[QWHM]\d\d?
    | 0\d[-/]\d\d? | [1-3]?\d[-/]0\d | (?:\d\d?-)?[A-Z][a-z]{{2}}-\d+ | \d\d?-[A-Z][a-z]{{2}}
    | (?:\d\d?\ )?[A-Z][a-z]+\.?\ (?:\d\d?,\ )?{_YEAR} | {_YEAR}年(?:\d+月(?:\d+日)?)? | \d+月(?:\d+日)?
    | \d\d?:\d\d(?::\d\d)?""",
    re.X,
)
_MISSING = re.compile(r"|[-–—/.?]+|n/?a|nan|null|none|[-+]?inf|#.*[!?]|#N/A", re.IGNORECASE)


class Uncomputed(str):
    """A workbook's formula that has no stored value."""


class Numeral(NamedTuple):
    """A number's plain text if the decimal mark is a point, and if it is a comma; None where it cannot be."""

    point: str | None
    comma: str | None
    unit: str = ""
    bracketed: bool = False

    def read(self, mark: str) -> str | None:
        return self.point if mark == "point" else self.comma


def numeral(cell: str) -> Numeral | None:
    if isinstance(cell, Stored):
        return Numeral(cell, cell) if cell[-1].isdigit() else None
    return _written_numeral(cell) if len(cell) < 2 * LIMITS["digits"] else None


@lru_cache(maxsize=1 << 12)
def _written_numeral(cell: str) -> Numeral | None:
    text = plain_characters(cell).replace("’", "'").strip().removeprefix("'")
    if _FRACTION.fullmatch(text) and not is_date(text):
        return Numeral(text, text)
    if not (parts := _DRESSED.fullmatch(text)) or parts["prefix"] and parts["suffix"]:
        return None
    signs = "".join("".join(parts[name] or "" for name in ("before", "between", "inside", "after")).split())
    if signs not in _SIGNS:
        return None
    unit = (parts["prefix"] or parts["suffix"] or "").replace("￥", "¥")
    point, comma = (_plain(_SIGNS[signs], parts["digits"], parts["exponent"] or "", unit, mark) for mark in _DIGITS)
    return Numeral(point, comma, unit, signs == "()") if point or comma else None


def _plain(sign: str, digits: str, exponent: str, unit: str, mark: str) -> str | None:
    if not (parts := _DIGITS[mark].fullmatch(digits)) or not any(parts.groups()):
        return None
    text = sign + (re.sub(r"\D", "", parts[1]) or "0") + (f".{parts[2]}" if parts[2] else "") + exponent
    if unit in _SCALES:
        negative, figures, power = Decimal(text).as_tuple()
        return str(Decimal((negative, figures, int(power) + _SCALES[unit])))
    return text


def is_number(cell: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(cell)) or isinstance(cell, Uncomputed) or numeral(cell) is not None


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_entry(cell: str) -> bool:
    """Whether a cell could be an entry of a matrix, which may have roots and letters."""
    if not is_word(cell) or is_date(cell):
        return is_number(cell)
    try:
        entry_term(plain_characters(cell))
    except InputError:
        return False
    return True
