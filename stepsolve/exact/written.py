"""Exact scalars as terms, the way a person writes them."""

from collections.abc import Mapping
from fractions import Fraction
from math import gcd, prod
from typing import Any

from stepsolve.exact.decide import is_real, rounded
from stepsolve.exact.generators import IMAGINARY, Opaque, Root, Surd, Symbol
from stepsolve.exact.numbers import Exact, Generator, Monomial, Polynomial, Scalar, by_powers
from stepsolve.limits import within
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Const, Mul, Num, Term

Names = Mapping[Generator, Term]
_NONE: Names = {}


def written(value: Scalar, names: Names = _NONE) -> Term:
    """The value expanded. ``names`` says what to call each named root, and any square root that has a name."""
    if isinstance(value, Fraction):
        within("result-digits", max(value.numerator.bit_length(), value.denominator.bit_length()) * 3 // 10)
        return Num(value)
    below = [pair for pair in next(iter(value.top)) if pair[1] < 0 and all(pair in m for m in value.top)]
    top = {tuple(pair for pair in m if pair not in below): c for m, c in value.top.items()}
    if not below and list(value.bottom) == [()]:
        divisor = value.bottom[()]
        if IMAGINARY in value.generators and len(top) > 1:
            powers = by_powers(value, IMAGINARY)
            return b.add(written(powers.get(0, Fraction(0)), names), _imaginary(powers[1], names))
        if divisor == 1 or len(top) > 1 and any(isinstance(each, Symbol | Opaque) for each in value.generators):
            return b.add(*(_monomial(m, Fraction(top[m], divisor), names) for m in _in_order(top)))
    above, bottom = _polynomial(top, names), _polynomial(value.bottom, names)
    negative = False
    if b.is_negative(bottom.terms[0] if isinstance(bottom, Add) else bottom):
        negative, bottom = True, _polynomial(_negated(value.bottom), names)
    if all(c < 0 for c in top.values()) or negative and isinstance(above, Add) and b.is_negative(above.terms[0]):
        negative, above = not negative, _polynomial(_negated(top), names)
    result = b.frac(above, b.mul(bottom, *(_generator(each, names) for each, _ in below)))
    return b.neg(result) if negative else result


def _negated(polynomial: Polynomial) -> Polynomial:
    return {m: -c for m, c in polynomial.items()}


def _imaginary(size: Scalar, names: Names) -> Term:
    return b.mul(written(size, names), Const("i"))


def _polynomial(polynomial: Polynomial, names: Names) -> Term:
    return b.add(*(_monomial(m, Fraction(polynomial[m]), names) for m in _in_order(polynomial)))


def _rank(generator: Generator) -> tuple[int, Any]:
    """The order of factors: numbers, then names, then functions, and i last."""
    if isinstance(generator, Symbol):
        return 2, generator.name.order
    if isinstance(generator, Root):
        return 3, (generator.roots.polynomial, -generator.index)
    if isinstance(generator, Opaque):
        return (1 if generator.expr.is_Atom else 5), str(generator.expr)
    assert isinstance(generator, Surd)
    if isinstance(generator.radicand, Fraction):
        return (0 if generator.real else 6), generator.radicand
    return 4, repr(generator.radicand)


def _in_order(polynomial: Polynomial) -> list[Monomial]:
    """Highest degree first, then the plain number, then square roots; but 1−x rather than −x+1."""

    def key(monomial: Monomial) -> tuple[Any, ...]:
        ranked = sorted((_rank(each), -e) for each, e in monomial)
        unknowns = [pair for pair in ranked if pair[0][0] in (2, 3, 5)]
        return sum(e for _, e in unknowns), unknowns, ranked[::-1]

    order = sorted(polynomial, key=key)
    if len(order) == 2 and polynomial[order[0]] < 0 < polynomial[order[1]] and IMAGINARY not in dict(order[1]):
        order.reverse()
    return order


def _generator(generator: Generator, names: Names) -> Term:
    if generator in names:
        return names[generator]
    if isinstance(generator, Symbol):
        return generator.name
    if isinstance(generator, Surd):
        return b.sqrt(written(generator.radicand, names)) if generator.real else Const("i")
    if isinstance(generator, Opaque):
        from stepsolve.exact.expressions import term_of

        return term_of(generator.expr, names)
    raise LookupError("a root must be given a name before it is written")


def _monomial(monomial: Monomial, coefficient: Fraction, names: Names) -> Term:
    whole = {each: each.radicand for each, e in monomial if isinstance(each, Surd) and e > 0 and each.real}
    merged = {each: number for each, number in whole.items() if isinstance(number, Fraction) and each not in names}
    rest = sorted((pair for pair in monomial if pair[0] not in merged), key=lambda pair: _rank(pair[0]))
    factors = [b.sqrt(prod(merged.values(), start=Fraction(1)))] if merged else []
    factors += [_raised(each, e, names) for each, e in rest if e > 0]
    below = [_generator(each, names) for each, e in rest if e < 0]
    if len(rest) == 1 and not below and factors[-1] == Const("i") and coefficient.denominator > 1:
        return b.mul(_monomial(tuple((each, 1) for each in merged), coefficient, names), Const("i"))
    if not factors and not below:
        return Num(coefficient)
    size = b.frac(b.mul(abs(coefficient.numerator), *factors), b.mul(coefficient.denominator, *below))
    return b.neg(size) if coefficient < 0 else size


def _raised(generator: Generator, exponent: int, names: Names) -> Term:
    if isinstance(generator, Opaque) and generator not in names:
        from stepsolve.exact.expressions import term_of

        return term_of(generator.expr**exponent, names)
    return b.power(_generator(generator, names), exponent)


def factored(value: Scalar, names: Names = _NONE) -> Term:
    """The value as a product of its factors over Q."""
    if not isinstance(value, Exact) or not any(each.symbols for each in value.generators):
        return written(value, names)
    from stepsolve.exact.factoring import factorise

    constant, factors = factorise(value)
    shown: list[tuple[Term, int, int]] = []
    for factor, count in factors:
        assert isinstance(factor, Exact)
        lead = min(factor.top, key=lambda m: (-sum(e for _, e in m), sorted(_rank(each) for each, _ in m)))
        if factor.top[lead] < 0:
            factor, constant = -factor, constant * (-1) ** abs(count)
        shown.append((written(factor, names), count, len(factor.top)))
    shown.sort(key=lambda each: (each[2] > 1, each[2], repr(each[0]).replace("Fraction(-", "Fraction( ")))
    above = b.mul(abs(constant.numerator), *(b.power(each, count) for each, count, _ in shown if count > 0))
    result = b.frac(above, b.mul(constant.denominator, *(b.power(each, -n) for each, n, _ in shown if n < 0)))
    if constant < 0 and isinstance(result, Add):
        return written(value, names)
    return b.neg(result) if constant < 0 else result


def decimal(value: Scalar, places: int) -> Term:
    """The value correctly rounded."""
    re, im = rounded(value, places)
    if is_real(value):
        return Num(re, places)
    imaginary = Mul((Num(im, places), Const("i")))
    return Add((Num(re, places), imaginary)) if re else imaginary


def content(value: Scalar) -> Fraction:
    """The positive rational that can be taken out of the value."""
    if isinstance(value, Fraction):
        return abs(value)
    return Fraction(gcd(*value.top.values()), gcd(*value.bottom.values()))
