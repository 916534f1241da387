"""Square roots, and the roots of polynomials."""

from fractions import Fraction
from functools import cmp_to_key
from math import gcd

from stepsolve.exact.core.isolation import isolate
from stepsolve.exact.core.named_roots import root
from stepsolve.exact.decide import conjugate, is_never_negative, is_real, is_zero, rounded, sign
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import IMAGINARY, Root, Surd, Symbol, surd, unfactored_sqrt
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Exact,
    Generator,
    Scalar,
    by_powers,
    coefficients,
    divide,
    generators,
    horner,
    numerator,
    parts,
    product,
    symbols,
    trimmed,
)
from stepsolve.limits import counted_cache
from stepsolve.messages.errors import Undecided

_TRIAL_DIVISORS = 3000


@counted_cache(256)
def _whole_sqrt(number: int) -> Scalar:
    result: Scalar = ONE
    divisor = 2
    while divisor < _TRIAL_DIVISORS and divisor * divisor <= number:
        count = 0
        while number % divisor == 0:
            number, count = number // divisor, count + 1
        if count:
            result *= divisor ** (count // 2) * (surd(Fraction(divisor), True).value() if count % 2 else ONE)
        divisor += 1 if divisor == 2 else 2
    if number < 2:
        return result * number
    return result * (surd(Fraction(number), True).value() if number < _TRIAL_DIVISORS else unfactored_sqrt(number))


def sqrt(value: Scalar) -> Scalar:
    """The principal square root."""
    if isinstance(value, Fraction):
        size = _whole_sqrt(abs(value.numerator)) * _whole_sqrt(value.denominator) / value.denominator
        return size * IMAGINARY.value() if value < 0 else size
    if symbols(value):
        return _symbolic_sqrt(value)
    if not is_real(value):
        size, re = sqrt(value * conjugate(value)), (value + conjugate(value)) / 2
        upper = sign((conjugate(value) - value) * IMAGINARY.value())
        return sqrt((size + re) / 2) + upper * sqrt((size - re) / 2) * IMAGINARY.value()
    if (side := sign(value)) <= 0:
        return sqrt(-value) * IMAGINARY.value() if side else ZERO
    return _denested(value) or _primitive_surd(value)


def _primitive_surd(value: Exact) -> Scalar:
    """√q with the squares taken out of its whole coefficients."""
    below = gcd(*value.bottom.values())
    square = gcd(*value.top.values()) * below
    outside = next(iter(parts(_whole_sqrt(square))[0].values()))
    return surd(value * Fraction(below, outside) ** 2).value() * Fraction(outside, below)


def _denested(value: Exact) -> Scalar | None:
    """√(a + b√d) = √x ± √y, when a² − b²d is a square."""
    if len(value.top) != 2 or () not in value.top or not all(isinstance(g, Surd) and g.plain for g in value.generators):
        return None
    a = Fraction(value.top[()], value.bottom[()])
    gap = a * a - (value - a) ** 2
    if a > 0 and isinstance(gap, Fraction) and isinstance(gap := sqrt(gap), Fraction):
        return sqrt((a + gap) / 2) + sign(value - a) * sqrt((a - gap) / 2)
    return None


def _symbolic_sqrt(value: Exact) -> Scalar:
    if is_never_negative(-value):
        return _symbolic_sqrt(-value) * IMAGINARY.value()
    if len(value.top) == len(value.bottom) == 1:
        ((above, c),), ((below, d),) = value.top.items(), value.bottom.items()
        powers = [*above, *((each, -e) for each, e in below)]
        if c * d > 0 and all(each.positive for each, _ in powers):
            halves = (each.value() ** (e // 2) * (surd(each.value()).value() if e % 2 else 1) for each, e in powers)
            return sqrt(Fraction(c, d)) * product(halves)
    return _primitive_surd(value)


def roots_of(polynomial: Scalar, unknown: Generator) -> list[tuple[Scalar, int]]:
    """Every complex root with its multiplicity: real ones first, descending.

    Square roots are the only radicals; a root of a longer rational factor is named by its polynomial.
    """
    if any(unknown in each.symbols and each is not unknown for each in generators(polynomial)):
        raise Undecided("value.not-polynomial")
    found: dict[Scalar, int] = {}
    for factor, count in factorise(numerator(polynomial))[1]:
        for each in _roots_of_factor(coefficients(factor, unknown), unknown):
            found[each] = found.get(each, 0) + count
    if symbols(*found):
        return list(found.items())
    return [(each, found[each]) for each in sorted(found, key=cmp_to_key(_compare))]


def _compare(a: Scalar, b: Scalar) -> int:
    if is_real(a) and is_real(b):
        return sign(b - a)
    x, y = ((not is_real(z), *(-part for part in rounded(z, 30))) for z in (a, b))
    return (x > y) - (x < y)


def _roots_of_factor(factor: list[Scalar], unknown: Generator) -> list[Scalar]:
    match trimmed(factor):
        case [] | [_]:
            return []
        case [c, b]:
            return [-c / b]
        case [c, b, a]:
            gap = sqrt(b * b - 4 * a * c)
            return [(-b + gap) / (2 * a), (-b - gap) / (2 * a)]
    if all(isinstance(each, Fraction) for each in factor):
        whole = tuple(parts(each)[0].get((), 0) for each in factor)
        roots = isolate(whole if whole[-1] > 0 else tuple(-each for each in whole))
        return [root(roots, k).value() for k in range(len(whole) - 1)]
    return _roots_by_norm(factor, unknown)


def _roots_by_norm(factor: list[Scalar], unknown: Generator) -> list[Scalar]:
    """With square roots among the coefficients, look among the roots of the product of the conjugates."""
    norm = horner(factor, unknown.value())
    while surds := [each for each in generators(norm) if isinstance(each, Surd) and each.plain]:
        powers = by_powers(norm, surds[0])
        norm = powers.get(0, ZERO) ** 2 - powers[1] ** 2 * surds[0].radicand
    if generators(norm) != {unknown} or not isinstance(unknown, Symbol):
        raise Undecided("value.roots-out-of-reach")
    candidates = [each for each, _ in roots_of(norm, unknown)]
    found: list[Scalar] = []
    for each in sorted(candidates, key=lambda each: any(isinstance(g, Root) for g in generators(each))):
        while len(factor) > 3 and is_zero(horner(factor, each)):
            if any(isinstance(g, Root) for g in generators(each)):
                raise Undecided("value.roots-out-of-reach")
            found.append(each)
            factor = divide(factor, [-each, ONE])[0]
    return found + _roots_of_factor(factor, unknown)
