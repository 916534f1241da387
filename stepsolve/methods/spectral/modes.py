"""A power of a matrix as a sum of constant matrices, each times a power of an eigenvalue."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import factorial, log10

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Scalar, product
from stepsolve.exact.scalars import power as raised
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.terms import Num, Sym, Term

Exponent = Num | Sym
_MOST_DIGITS = 7  # a longer power is left as a power


@dataclass(frozen=True, slots=True)
class Mode:
    """One part of the power: C(n, order)·λ^(n − order) times a constant matrix."""

    value: Scalar
    order: int
    rows: Rows


def _count(n: Exponent) -> Scalar:
    return n.value if isinstance(n, Num) else symbol(n).value()


def _choose(n: Exponent, order: int) -> Scalar:
    return product(_count(n) - k for k in range(order)) / factorial(order)


def weight(sheet: Worksheet, n: Exponent, value: Scalar, order: int, times: Scalar = ONE) -> Term:
    """times·C(n, order)·λ^(n − order). With a letter, the powers of 0 have died out and those of 1 are left out."""
    size = times * _choose(n, order)
    if isinstance(n, Num) and (not size or not _is_long(n, value)):
        return sheet.term(size and size * (raised(value, n.value - order) if value else ONE * (n.value == order)))
    if isinstance(n, Num) and isinstance(value, Fraction) and value < 0:
        size, value = size * (-ONE) ** int(n.value - order), -value
    if value not in (0, 1, -1) and size / value in (1, -1):  # 2·2ⁿ is 2ⁿ⁺¹
        size, order = size / value, order - 1
    elif value not in (0, 1, -1) and size * value in (1, -1):  # 5ⁿ/5 is 5ⁿ⁻¹
        size, order = size * value, order + 1
    exponent = Num(n.value - order) if isinstance(n, Num) else b.sub(n, order)
    power = b.ONE if value == 1 or exponent == b.ZERO else b.power(sheet.term(value), exponent)
    return b.mul(sheet.factored(size), power) if value else b.ZERO


def _is_long(n: Num, value: Scalar) -> bool:
    if not isinstance(value, Fraction) or not value:
        return False
    return abs(n.value) * log10(max(abs(value.numerator), value.denominator)) > _MOST_DIGITS


def _merged(n: Num, modes: Sequence[Mode]) -> list[Mode]:
    """At a known exponent, the powers of λ and −λ are alike but for their signs."""
    merged: dict[tuple[Scalar, int], Rows] = {}
    for mode in modes:
        is_negative = isinstance(mode.value, Fraction) and mode.value < 0
        key = (-mode.value if is_negative else mode.value), mode.order
        rows = arithmetic.scaled((-ONE) ** int(n.value - mode.order) if is_negative else ONE, mode.rows)
        merged[key] = arithmetic.added(merged[key], rows) if key in merged else rows
    return [Mode(value, order, rows) for (value, order), rows in merged.items()]


def summed(sheet: Worksheet, n: Exponent, modes: Sequence[Mode]) -> Term:
    """The sum of the modes, entry by entry."""

    modes = _merged(n, modes) if isinstance(n, Num) else modes

    def entry(shares: Sequence[Scalar]) -> Term:
        terms = [weight(sheet, n, mode.value, mode.order, share) for mode, share in zip(modes, shares, strict=True)]
        if isinstance(n, Sym):
            return b.add(*terms)
        powers = [term for term in terms if not isinstance(term, Num)]
        parts = [*powers, b.term(sum((term.value for term in terms if isinstance(term, Num)), Fraction(0)))]
        return b.add(*sorted(parts, key=b.is_negative))

    lines = zip(*(mode.rows for mode in modes), strict=True)
    return b.matrix(map(entry, zip(*rows, strict=True)) for rows in lines)
