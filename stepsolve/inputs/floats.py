"""Binary floats as the exact numbers that they stand for.

A float that prints short is that decimal. One that fills its precision is rounded: 0.30000000000000004 is 0.3 and
0.3333333333333333 is 1/3, if every such number beside it is as simple. Otherwise it is the decimal that it prints as,
and ``noise`` makes sure that no answer hangs on its last digits.
"""

import math
import numbers
import re
import struct
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from stepsolve.model.steps import Message, say

_DECIMAL = re.compile(r"[-+]?(?=\.?\d)(\d{0,40})\.?(\d{0,40})(?:[eE]([-+]?\d{1,3}))?")
_PRINTED_PLACES = 6  # NumPy prints 8, R 7, and pandas and Julia 6


class Stored(str):
    """The text of a number that a program holds, so that its point is a decimal point."""

    bits = 53
    full = 15  # figures from which it fills its precision


class _Single(Stored):
    bits, full = 24, 7


class _Half(Stored):
    bits, full = 11, 4


def stored(number: Any) -> Stored:
    """A Python or NumPy number as text that knows its precision."""
    size = getattr(number, "itemsize", 8) if not isinstance(number, numbers.Integral) else 8
    kinds: dict[int, type[Stored]] = {2: _Half, 4: _Single}
    return kinds.get(size, Stored)(str(number).removesuffix(".0"))


class _Float(NamedTuple):
    value: float
    bits: int
    error: float  # how far from the number that was meant a few roundings leave it
    is_full: bool


def _as_float(cell: Any) -> _Float | None:
    """The float that a cell is, or is the printing of, if its digits are many."""
    if not isinstance(cell, str):
        is_float = isinstance(cell, numbers.Real) and not isinstance(cell, numbers.Rational)
        if not is_float:
            return None
        cell = stored(float(cell) if getattr(cell, "is_Float", False) else cell)
    bits, full = (cell.bits, cell.full) if isinstance(cell, Stored) else (Stored.bits, Stored.full)
    if len(cell) < full - 2 or not (parts := _DECIMAL.fullmatch(cell)) or not parts[2]:
        return None
    written, value = (parts[1] + parts[2]).lstrip("0"), float(cell)
    figures = len(written.rstrip("0"))
    if figures < full - 2 * (bits == Stored.bits) or not 1e-300 < abs(value) < 1e300:
        return None
    if figures > Stored.full and Fraction(cell) not in (
        Fraction(f"{value:.{len(written) - 1}e}"),
        Fraction(repr(value)),
    ):
        return None  # no float prints so
    last_place = 10.0 ** (int(parts[3] or 0) - len(parts[2]))
    rounded_on_saving = last_place / 2 if figures == Stored.full else 0  # by a spreadsheet, or by R
    return _Float(
        value, bits, abs(value) * 2.0 ** ((3 if bits == Stored.bits else 2) - bits) + rounded_on_saving, figures >= full
    )


def _simple(number: _Float) -> Stored | None:
    """The short decimal or small fraction that the float is a rounding of."""
    largest = 2 ** (number.bits * 3 // 5)
    short = f"{number.value:.{len(str(largest))}g}"
    if abs(float(short) - number.value) <= number.error:
        return Stored(short)
    ratio = Fraction(number.value).limit_denominator(math.isqrt(int(largest / max(abs(number.value), 1e-3))) + 1)
    return Stored(ratio) if abs(ratio - Fraction(number.value)) <= number.error else None


def denoised(cells: Sequence[Any]) -> tuple[Sequence[Any], list[Message]]:
    """The cells with simple numbers for rounded floats, if each has one; and a sentence that says so."""
    if any(isinstance(cell, complex) for cell in cells):
        return _denoised_complex(cells)
    simple, any_full = dict[int, Stored](), False
    for position, cell in enumerate(cells):
        if number := _as_float(cell):
            any_full |= number.is_full
            if meant := _simple(number):
                simple[position] = meant
            elif number.is_full:
                return cells, []
    changed = next((k for k, meant in simple.items() if meant != str(cells[k])), None)
    if not any_full or changed is None:
        return cells, []
    note = say("float.read-as", written=str(cells[changed]), meant=str(simple[changed]))
    return [simple.get(position, cell) for position, cell in enumerate(cells)], [note]


def _denoised_complex(cells: Sequence[Any]) -> tuple[Sequence[Any], list[Message]]:
    pairs = [(cell.real, cell.imag) if isinstance(cell, complex) else (cell, 0) for cell in cells]
    parts, notes = denoised([part for pair in pairs for part in pair])
    if not notes:
        return cells, []
    return [
        f"({real})+({imag})*sqrt(-1)" if imag else real for real, imag in zip(parts[::2], parts[1::2], strict=True)
    ], notes


def float_slack(cell: Any) -> float:
    """How far a cell that fills a float's precision may be from what was meant, after some arithmetic. Else 0."""
    if isinstance(cell, complex):
        return float_slack(cell.real) + float_slack(cell.imag)
    if not (number := _as_float(cell)) or not number.is_full:
        return 0.0
    was_single = abs(number.value) < 1e38 and struct.unpack("f", struct.pack("f", number.value))[0] == number.value
    if number.bits == Stored.bits and was_single:
        return abs(number.value) * 2.0 ** (1 - _Single.bits)
    return number.error * (8 if number.bits == Stored.bits else 1)


def printed_slack(cell: Any) -> float:
    """Half the last place of text such as 0.33333333, which a program may have rounded; but 1.000001 is meant."""
    parts = _DECIMAL.fullmatch(cell) if type(cell) is str else None
    if not parts or len(parts[2]) < _PRINTED_PLACES or re.search("000|999", (parts[1] + parts[2]).lstrip("0")):
        return 0.0
    figures = len((parts[1] + parts[2]).lstrip("0"))
    return 0.5 * 10.0 ** min(int(parts[3] or 0) - len(parts[2]), 300) if figures >= _PRINTED_PLACES - 1 else 0.0
