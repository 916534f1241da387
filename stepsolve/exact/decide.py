"""Zero, sign and certain digits. Discs can show that a number is not zero; only algebra shows that it is."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cmp_to_key
from typing import Any

from stepsolve.exact.balls import Ball, TooWide
from stepsolve.exact.generators import IMAGINARY, Opaque, Root, Surd, Symbol, enclose, root
from stepsolve.exact.numbers import (
    ONE,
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
    quotient,
    symbols,
    total,
)
from stepsolve.messages.errors import Undecided

MOST_BITS = 1 << 16


def discs(value: Scalar, most: int = MOST_BITS) -> Iterator[Ball]:
    """Ever smaller discs about a number."""
    bits = 128
    if any(isinstance(each, Opaque) for each in generators(value)):
        most = min(most, 512)
    while bits <= most:
        try:  # noqa: SIM105
            yield enclose(value, bits)
        except TooWide:
            pass
        bits *= 2


def is_zero(value: Scalar) -> bool:
    """Whether the value is identically zero. Raises Undecided rather than guess."""
    if not isinstance(value, Exact):
        return not value
    found = value.generators
    if all(each.plain for each in found) and not _has_related_roots(found):
        return False
    doubtful = (each for each in found if isinstance(each, Opaque) and not each.symbols)
    if len(value.top) == 1 and all(each.expr.is_zero is False for each in doubtful):
        return False
    value = numerator(value)
    free = [each for each in generators(value) if isinstance(each, Symbol)]
    if not symbols(value):
        if any(ball.excludes_zero for ball in discs(value, 256)):
            return False
    elif free and not any(each.symbols for each in generators(value) if not isinstance(each, Symbol)):
        return all(map(is_zero, by_powers(value, free[0]).values()))
    if _vanishes(value):
        return True
    if _is_nonzero_somewhere(value):
        return False
    raise Undecided("value.zero-undecided")


def _has_related_roots(found: frozenset[Generator]) -> bool:
    """One named root generates a field on its own. Beside another algebraic number it may not."""
    return any(isinstance(each, Root) for each in found) and sum(bool(each.modulus) for each in found) > 1


def _is_nonzero_somewhere(value: Scalar) -> bool:
    from stepsolve.exact.calculus import substitute

    if any(isinstance(each, Opaque) and each.has_bounds for each in generators(value)):
        return False  # a bound cannot be given a fractional value
    names = sorted(symbols(value), key=lambda each: getattr(each, "name").order)  # noqa: B009
    if not names:
        return any(ball.excludes_zero for ball in discs(value))
    for start in (Fraction(2, 7), Fraction(17, 5), Fraction(-5, 3)):
        point: dict[Generator, Scalar] = {
            each: (abs(start) if getattr(each, "positive", False) else start) / (k + 1) for k, each in enumerate(names)
        }
        try:
            if any(ball.excludes_zero for ball in discs(substitute(value, point), 256)):
                return True
        except (ArithmeticError, Undecided):
            continue
    return False


def _vanishes(value: Scalar) -> bool:
    """True only when algebra shows that the value is zero."""
    if not isinstance(value, Exact):
        return not value
    found = value.generators
    if surds := [each for each in found if isinstance(each, Surd) and not each.plain]:
        return _vanishes_with_surd(value, max(surds, key=lambda each: each.serial))
    if any(isinstance(each, Opaque) for each in found):
        from stepsolve.exact.bridge import rewrites_to_zero

        return rewrites_to_zero(value)
    families: dict[Any, list[Root]] = defaultdict(list)
    for each in sorted((each for each in found if isinstance(each, Root)), key=lambda each: each.index):
        families[each.roots.polynomial].append(each)
    result: Scalar = value
    for family in families.values():
        result = _modulo_conjugates(result, family)
    if not isinstance(result, Exact):
        return not result
    return _has_related_roots(result.generators) and not symbols(result) and _is_below_separation_bound(result)


def _vanishes_with_surd(value: Exact, surd: Surd) -> bool:
    """a + b√q is zero when a² = b²q and the signs of a and b are opposite."""
    scaled = value * surd.value() if -1 in by_powers(value, surd) else value
    powers = by_powers(scaled, surd)
    a, b = powers.get(0, Fraction(0)), powers.get(1, Fraction(0))
    if _vanishes(numerator(a)) and _vanishes(numerator(b)):
        return True
    if symbols(scaled):
        return evident_sign(a * b) == -1 and _vanishes(numerator(a * a - b * b * surd.radicand))
    other_is_nonzero = any(ball.excludes_zero for ball in discs(a - b * surd.value(), 16384))
    return other_is_nonzero and _vanishes(numerator(a * a - b * b * surd.radicand))


def _modulo_conjugates(value: Scalar, family: list[Root]) -> Scalar:
    """Reduce by what several roots of one polynomial satisfy together, without building their splitting field."""
    modulus = list(family[0].modulus)
    degree = len(modulus) - 1
    if len(family) == degree:
        value = _by_symmetry(value, family)
        family = [each for each in family if each in generators(value)]
    if len(family) < 2 or len(family) > 3 and degree > 6:
        return value
    moduli = [modulus]
    for each in family[:-1]:  # the next root is one of p(x)/(x − λ)
        moduli.append(divide(moduli[-1], [-each.value(), ONE])[0])
    for each, own in zip(family[:0:-1], moduli[:0:-1], strict=True):
        value = horner(divide(coefficients(value, each), own)[1], each.value())
    return value


def _by_symmetry(value: Scalar, family: list[Root]) -> Scalar:
    """The product of all the roots is a coefficient, and a sum of their powers follows by Newton's identities."""
    modulus, degree = family[0].modulus, len(family)
    sums: list[Scalar] = [Fraction(degree)]
    for k in range(1, degree):
        sums.append(-k * modulus[degree - k] - total(modulus[degree - j] * sums[k - j] for j in range(1, k)))
    top, bottom = parts(value)
    terms = []
    for monomial, coefficient in top.items():
        own = {each: exponent for each, exponent in monomial if each in family}
        rest = quotient({tuple(pair for pair in monomial if pair[0] not in own): coefficient}, bottom)
        if len(own) == degree:
            inside = (-1) ** degree * modulus[0] * product(each.value() ** (e - 1) for each, e in own.items())
        elif list(own) == family[-1:]:
            exponent = own[family[-1]]
            inside = sums[exponent] - total(each.value(exponent) for each in family[:-1])
        else:
            inside = product(each.value(exponent) for each, exponent in own.items())
        terms.append(rest * inside)
    return total(terms)


def _is_below_separation_bound(value: Exact) -> bool:
    """A nonzero algebraic integer of degree D, with no conjugate above M, is at least M^(1−D)."""
    degree, size, scale = 1, max(map(abs, value.top.values())).bit_length() + len(value.top).bit_length(), 0
    for each in value.generators:
        assert isinstance(each, Root | Surd)
        degree *= each.degree
        whole = each.roots.polynomial if isinstance(each, Root) else parts(each.radicand)[0].values()
        highest = max(exponent for m in value.top for other, exponent in m if other is each)
        scale += highest * (max(map(abs, whole)).bit_length() + 1)
    needed = (size + scale) * degree + 2
    whole_value = Exact(value.top, {(): 1})
    return needed < MOST_BITS // 2 and any(
        ball.bits - (ball.size + ball.radius).bit_length() > needed for ball in discs(whole_value)
    )


def conjugate(value: Scalar) -> Scalar:
    """The complex conjugate. Symbols are real."""
    from stepsolve.exact.calculus import replace

    changes: dict[Generator, Scalar] = {}
    for each in generators(value):
        if each is IMAGINARY:
            changes[each] = -each.value()
        elif isinstance(each, Root) and not each.real:
            real = each.roots.real_count
            changes[each] = root(each.roots, real + (each.index - real ^ 1)).value()
        elif isinstance(each, Opaque) and not each.real:
            from stepsolve.exact.bridge import from_sympy

            changes[each] = from_sympy(each.expr.conjugate())
    return replace(value, changes)


def is_real(value: Scalar) -> bool:
    return all(each.real for each in generators(value)) or is_zero(value - conjugate(value))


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
    if len(value.top) == len(value.bottom) == 1 and all(
        isinstance(each, Surd) or isinstance(each, Opaque) and each.expr.is_positive for each in value.generators
    ):
        return 1 if next(iter(value.top.values())) > 0 else -1
    for ball in discs(value):
        if abs(ball.re) > ball.radius:
            return 1 if ball.re > 0 else -1
    raise Undecided("value.zero-undecided")


def evident_sign(value: Scalar, weak: bool = False) -> int | None:
    """The sign, if it is plain term by term for every value of the symbols. ``weak`` allows zero at some."""
    if not symbols(value):
        return sign(value) if is_real(value) else None
    signs = []
    for polynomial, may_vanish in zip(parts(value), (weak, True), strict=True):
        strict, seen = False, set()
        for monomial, coefficient in polynomial.items():
            doubtful = [(each, exponent) for each, exponent in monomial if not _is_positive(each)]
            if not all(each.real and (exponent % 2 == 0 or _is_nonnegative(each)) for each, exponent in doubtful):
                return None
            strict = strict or not doubtful
            seen.add(coefficient > 0)
        if len(seen) > 1 or not (strict or may_vanish):
            return None
        signs.append(1 if seen.pop() else -1)
    return signs[0] * signs[1]


def _is_positive(generator: Generator) -> bool:
    if isinstance(generator, Symbol):
        return generator.positive
    if isinstance(generator, Opaque):
        return bool(generator.expr.is_positive)
    if isinstance(generator, Surd):
        return evident_sign(generator.radicand) == 1
    return generator.real and sign(generator.value()) > 0


def _is_nonnegative(generator: Generator) -> bool:
    return isinstance(generator, Surd) or isinstance(generator, Opaque) and bool(generator.expr.is_nonnegative)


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
    if value.generators == {IMAGINARY}:
        re, im = coefficients(value, IMAGINARY)
        return rounded(re, places)[0], rounded(im, places)[0]
    for ball in discs(value):
        ends = [[nearest(Fraction(c + r, 1 << ball.bits)) for r in (-ball.radius, ball.radius)] for c in ball[:2]]
        if all(low == high for low, high in ends):
            return ends[0][0], ends[1][0]
        if ball.bits >= 1024 and all(high - low <= Fraction(1, scale) for low, high in ends):
            twice = (value + conjugate(value), (conjugate(value) - value) * IMAGINARY.value())
            if all(low == high or is_zero(part - low - high) for part, (low, high) in zip(twice, ends, strict=True)):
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
