"""Realness, conjugates, signs and certain digits. Each is right, or raises Undecided. Symbols are real."""

import itertools
from fractions import Fraction
from functools import cmp_to_key

from stepsolve.exact.core.field import discs as discs
from stepsolve.exact.core.field import is_zero as is_zero
from stepsolve.exact.numbers import Exact, Scalar, coefficients, generators, parts, replace, symbols
from stepsolve.messages.errors import Undecided


def conjugate(value: Scalar) -> Scalar:
    """The complex conjugate, for every value of the symbols. That of √x is undecided: it turns on the sign of x."""
    return replace(value, {each: each.conjugate() for each in generators(value) if not each.always_real})


def is_real(value: Scalar) -> bool:
    """Whether the value is real throughout its real domain: x ≥ 0 for √x, and x > 0 for ln x and xʸ.

    For a number, that is whether it is real. e^(ix) and (−1)ⁿ have no such domain, and are not real.
    """
    changes = {each: each.conjugate() for each in generators(value) if not each.real}
    return not changes or is_zero(value - replace(value, changes))


def sign(value: Scalar) -> int:
    """The sign of a real number."""
    if not isinstance(value, Exact):
        return (value > 0) - (value < 0)
    if symbols(value):
        raise Undecided("value.has-symbols")
    if not is_real(value):
        raise Undecided("value.not-real")
    if is_zero(value):
        return 0
    if len(value.top) == len(value.bottom) == 1 and all(each.positive for each in value.generators):
        return 1 if next(iter(value.top.values())) > 0 else -1
    for ball in discs(value):
        if abs(ball.re) > ball.radius:
            return 1 if ball.re > 0 else -1
    raise Undecided("value.zero-undecided")


def evident_sign(value: Scalar, weak: bool = False) -> int | None:
    """The sign, if it is plain term by term throughout the real domain. ``weak`` allows zero in places."""
    if not symbols(value):
        return sign(value) if is_real(value) else None
    signs = []
    for polynomial, may_vanish in zip(parts(value), (weak, True), strict=True):
        strict, seen = False, set()
        for monomial, coefficient in polynomial.items():
            doubtful = [(each, exponent) for each, exponent in monomial if not each.positive]
            if not all(each.real and (exponent % 2 == 0 or each.nonnegative) for each, exponent in doubtful):
                return None
            strict = strict or not doubtful
            seen.add(coefficient > 0)
        if len(seen) > 1 or not (strict or may_vanish):
            return None
        signs.append(1 if seen.pop() else -1)
    return signs[0] * signs[1]


def is_never_negative(value: Scalar) -> bool:
    """Whether it is shown, if need be by completing squares, to be real and at least 0 for all values."""
    if not all(each.always_real for each in generators(value)):
        return False
    if value == 0 or evident_sign(value, weak=True) == 1:
        return True
    is_polynomial = list(parts(value)[1]) == [()] and all(each.symbols <= {each} for each in generators(value))
    for name in sorted(symbols(value), key=lambda name: name.serial) if is_polynomial else ():
        match coefficients(value, name):
            case [c, b, a] if not symbols(a):
                return sign(a) > 0 and is_never_negative(c - b * b / (4 * a))
    return False


def _compare(a: Scalar, b: Scalar) -> int:
    return sign(a - b)


ascending = cmp_to_key(_compare)


def rounded(value: Scalar, places: int) -> tuple[Fraction, Fraction]:
    """The real and imaginary parts, each correctly rounded; a tie goes away from zero."""
    scale = 10**places

    def nearest(exact: Fraction) -> Fraction:
        whole = int(abs(exact) * scale + Fraction(1, 2))
        return Fraction(whole if exact > 0 else -whole, scale)

    if not isinstance(value, Exact):
        return nearest(value), Fraction(0)
    for ball in discs(value):
        ends = [[nearest(Fraction(c + r, 1 << ball.bits)) for r in (-ball.radius, ball.radius)] for c in ball[:2]]
        if all(low == high for low, high in ends):
            return ends[0][0], ends[1][0]
        if ball.bits >= 1024 and all(high - low <= Fraction(1, scale) for low, high in ends):
            squares = (value + conjugate(value)) ** 2, -((value - conjugate(value)) ** 2)  # of twice each part
            pairs = zip(squares, ends, strict=True)
            if all(low == high or is_zero(square - (low + high) ** 2) for square, (low, high) in pairs):
                return nearest(sum(ends[0], Fraction(0)) / 2), nearest(sum(ends[1], Fraction(0)) / 2)
    raise Undecided("value.no-number")


def approximate(value: Scalar) -> complex:
    """The nearest floats, or nearly; a part that is exactly zero is 0.0."""
    if not isinstance(value, Exact):
        return complex(value)
    for count, ball in zip(itertools.count(), discs(value), strict=False):
        if ball.radius << 60 < ball.size:
            re, im = (Fraction(c, 1 << ball.bits) if abs(c) > ball.radius else 0 for c in ball[:2])
            return complex(re, im)
        if count == 1 and is_zero(value):
            return 0j
    raise Undecided("value.no-number")
