"""Exact scalars, and the SymPy expressions in them, as terms, the way a person writes them."""

from collections.abc import Mapping
from fractions import Fraction
from math import gcd, prod
from typing import Any

from stepsolve.exact.core.lowest_terms import lowest_terms
from stepsolve.exact.decide import is_real, rounded
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import IMAGINARY, Opaque, Surd, Symbol, reading_order
from stepsolve.exact.numbers import Exact, Generator, Monomial, Polynomial, Scalar, by_powers
from stepsolve.limits import within
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Add, Const, Mul, Num, Term

Names = Mapping[Generator, Term]
_NONE: Names = {}
_FIGURES, _MOST_ZEROS = 3, 24
_LARGEST_RADICAND = 10**12  # that is factored


def written(value: Scalar, names: Names = _NONE) -> Term:
    """The value expanded. ``names`` says what to call each named root, and any square root that has a name.

    A symbol among the ``names`` leads each sum, as λ does in λ − a − 1.
    """
    if isinstance(value, Fraction):
        within("result-digits", max(value.numerator.bit_length(), value.denominator.bit_length()) * 3 // 10)
        return Num(value)
    dividend, under = lowest_terms(value)
    below = [pair for pair in next(iter(dividend)) if pair[1] < 0 and all(pair in m for m in dividend)]
    top = {tuple(pair for pair in m if pair not in below): c for m, c in dividend.items()}
    if not below and list(value.bottom) == [()]:
        divisor = value.bottom[()]
        if IMAGINARY in value.generators and len(top) > 1:
            powers = by_powers(value, IMAGINARY)
            return b.add(written(powers.get(0, Fraction(0)), names), _imaginary(powers[1], names))
        is_spread = len(top) > 1 and any(isinstance(each, Symbol | Opaque) for each in value.generators)
        if divisor == 1 or is_spread or any(_higher_roots(m, names)[1] for m in top):
            return b.add(*(_monomial(m, Fraction(top[m], divisor), names) for m in _in_order(top, names)))
    if len(top) > 1 and len(under) > 1 and not below and (inverted := _by_reciprocal(value, names)):
        return inverted
    above, bottom = _polynomial(top, names), _polynomial(under, names)
    negative = False
    if b.is_negative(bottom.terms[0] if isinstance(bottom, Add) else bottom):
        negative, bottom = True, _polynomial(_negated(under), names)
    if all(c < 0 for c in top.values()) or negative and isinstance(above, Add) and b.is_negative(above.terms[0]):
        negative, above = not negative, _polynomial(_negated(top), names)
    result = b.frac(above, b.mul(bottom, *(_generator(each, names) for each, _ in below)))
    return b.neg(result) if negative else result


def _by_reciprocal(value: Exact, names: Names) -> Term | None:
    """1/(π + 4 + 3√3), which is longer with its root moved out of the denominator."""
    has_both = all(any(isinstance(each, kind) for each in value.generators) for kind in (Surd, Opaque))
    if not has_both or any(each.symbols or each is IMAGINARY for each in value.generators):
        return None
    reciprocal = 1 / value
    if not isinstance(reciprocal, Exact) or list(reciprocal.bottom) != [()]:
        return None
    is_negative = all(c < 0 for c in reciprocal.top.values())
    result = b.frac(
        reciprocal.bottom[()], _polynomial(_negated(reciprocal.top) if is_negative else reciprocal.top, names)
    )
    return b.neg(result) if is_negative else result


def _higher_roots(monomial: Monomial, names: Names) -> tuple[Fraction, list[Term], Monomial]:
    """The product of the cube and higher roots of whole numbers, as a rational times roots; and the other factors."""
    roots = {
        each: (int(each.expr.base), Fraction(each.expr.exp.p, each.expr.exp.q) * e)
        for each, e in monomial
        if isinstance(each, Opaque) and each not in names and each.expr.is_Pow and each.expr.base.is_Integer
        if each.expr.exp.is_Rational and 0 < each.expr.base < _LARGEST_RADICAND
    }
    if not roots:
        return Fraction(1), [], monomial
    from sympy import factorint

    exponents: dict[int, Fraction] = {}
    for base, exponent in roots.values():
        for prime, count in factorint(base).items():
            exponents[int(prime)] = exponents.get(prime, Fraction(0)) + count * exponent
    outside, radicands = Fraction(1), dict[int, int]()
    for prime, exponent in exponents.items():
        whole, rest = divmod(exponent, 1)
        outside *= Fraction(prime) ** whole
        radicands[rest.denominator] = radicands.get(rest.denominator, 1) * prime**rest.numerator
    factors = [
        b.sqrt(own) if index == 2 else b.call("root", own, index)
        for index, own in sorted(radicands.items())
        if index > 1
    ]
    return outside, factors, tuple(pair for pair in monomial if pair[0] not in roots)


def _negated(polynomial: Polynomial) -> Polynomial:
    return {m: -c for m, c in polynomial.items()}


def _imaginary(size: Scalar, names: Names) -> Term:
    """2i and (1 + a)i, but 2i sin t."""
    if isinstance(size, Exact) and len(size.top) == 1 and any(isinstance(each, Opaque) for each in size.generators):
        return written(size * IMAGINARY.value(), names)
    return b.mul(written(size, names), Const("i"))


def _polynomial(polynomial: Polynomial, names: Names) -> Term:
    return b.add(*(_monomial(m, Fraction(polynomial[m]), names) for m in _in_order(polynomial, names)))


def _in_order(polynomial: Polynomial, names: Names) -> list[Monomial]:
    """Highest degree first, then the plain number, then square roots; but 1−x rather than −x+1."""

    def key(monomial: Monomial) -> tuple[Any, ...]:
        ranked = sorted((reading_order(each), -e) for each, e in monomial)
        unknowns = [pair for pair in ranked if pair[0][0] in (2, 3, 5)]
        lead = sum(e for each, e in monomial if isinstance(each, Symbol) and each in names)
        return -lead, sum(e for _, e in unknowns), unknowns, ranked[::-1]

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
        return b.sqrt(written(generator.radicand, names)) if generator is not IMAGINARY else Const("i")
    if isinstance(generator, Opaque):
        return term_of(generator.expr, names)
    raise LookupError("a root must be given a name before it is written")


def _monomial(monomial: Monomial, coefficient: Fraction, names: Names) -> Term:
    outside, roots, monomial = _higher_roots(monomial, names)
    coefficient *= outside
    whole = {each: each.radicand for each, e in monomial if isinstance(each, Surd) and e > 0 and each.real}
    merged = {each: number for each, number in whole.items() if isinstance(number, Fraction) and each not in names}
    rest = sorted((pair for pair in monomial if pair[0] not in merged), key=lambda pair: reading_order(pair[0]))
    factors = [b.sqrt(prod(merged.values(), start=Fraction(1)))] if merged else []
    factors += [*roots, *(_raised(each, e, names) for each, e in rest if e > 0)]
    match factors:
        case [*front, t.Call("sin" | "cos") as wave, Const("i") as unit]:
            factors = [*front, unit, wave]
    below = [_generator(each, names) for each, e in rest if e < 0]
    if len(rest) == 1 and not below and factors[-1] == Const("i") and coefficient.denominator > 1:
        return b.mul(_monomial(tuple((each, 1) for each in merged), coefficient, names), Const("i"))
    if not factors and not below:
        return Num(coefficient)
    size = b.frac(b.mul(abs(coefficient.numerator), *factors), b.mul(coefficient.denominator, *below))
    return b.neg(size) if coefficient < 0 else size


def _raised(generator: Generator, exponent: int, names: Names) -> Term:
    if isinstance(generator, Opaque) and generator not in names:
        return term_of(generator.expr**exponent, names)
    return b.power(_generator(generator, names), exponent)


def factored(value: Scalar, names: Names = _NONE) -> Term:
    """The value as a product of its factors over Q."""
    if not isinstance(value, Exact) or not any(each.symbols for each in value.generators):
        return written(value, names)
    if IMAGINARY in value.generators and len(value.top) == len(value.bottom) == 1:  # one term, with i in its place
        return written(value, names)
    constant, factors = factorise(value)
    shown: list[tuple[Term, int, int]] = []
    for factor, count in factors:
        assert isinstance(factor, Exact)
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


def figures(value: Scalar, places: int) -> Term:
    """As ``decimal``, with more places where a small value would keep fewer than three figures."""
    least, most = 10 ** (min(places, _FIGURES) - 1), places + _MOST_ZEROS

    def is_short(count: int) -> bool:
        return all(abs(part) * 10**count < least for part in rounded(value, count))

    if is_short(places) and not is_short(most):
        places = next(count for count in range(places, most + 1) if not is_short(count))
    return decimal(value, places)


def places_to_write(value: Fraction, most: int = _MOST_ZEROS) -> int | None:
    """How many places its decimal has, if it ends."""
    return next((count for count in range(most + 1) if 10**count % value.denominator == 0), None)


def content(value: Scalar) -> Fraction:
    """The positive rational that can be taken out of the value."""
    if isinstance(value, Fraction):
        return abs(value)
    return Fraction(gcd(*value.top.values()), gcd(*value.bottom.values()))


def term_of(expr: Any, names: Names | None = None) -> Term:
    """A SymPy expression as a term. A polynomial that is already expanded is put in the usual order."""
    import sympy as sp

    from stepsolve.exact.bridge import FUNCTION_NAMES, from_sympy

    names = names or {}
    if expr.is_Rational or expr.is_Float:
        return written(from_sympy(expr))
    if expr.is_Symbol:
        return t.Sym.from_key(expr.name)
    if expr in (sp.pi, sp.E, sp.I, sp.oo):
        return Const("pi" if expr is sp.pi else "e" if expr is sp.E else "i" if expr is sp.I else "inf")
    if expr == -sp.oo:
        return t.Neg(b.INFINITY)
    if isinstance(expr, sp.CRootOf) or expr.is_number and not expr.has(sp.Function, sp.pi, sp.E) and _surds_only(expr):
        return written(from_sympy(expr), names)
    if expr.is_Add:
        if expr.is_polynomial() and not any(each.has(sp.Add) for each in expr.args):
            return written(from_sympy(expr), names)
        terms = [term_of(each, names) for each in expr.as_ordered_terms()]
        return b.add(*(terms[::-1] if len(terms) == 2 and b.is_negative(terms[0]) > b.is_negative(terms[1]) else terms))
    if isinstance(expr, sp.exp):
        return t.Pow(Const("e"), term_of(expr.args[0], names))
    if expr.is_Mul or expr.is_Pow:
        return _product(expr, names)
    if isinstance(expr, sp.Sum | sp.Product):
        index, lower, upper = (term_of(each, names) for each in expr.limits[-1])
        body = expr.func(expr.function, *expr.limits[:-1]) if len(expr.limits) > 1 else expr.function
        assert isinstance(index, t.Sym)
        return t.Big("sum" if isinstance(expr, sp.Sum) else "prod", index, lower, upper, term_of(body, names))
    args = tuple(term_of(each, names) for each in expr.args)
    if isinstance(expr, sp.core.function.AppliedUndef):  # an indexed name, xᵢ
        stem = t.Sym.from_key(expr.func.__name__)
        return t.Sym(stem.name, args, stem.accent)
    if expr.func in FUNCTION_NAMES:
        return t.Call(FUNCTION_NAMES[expr.func], args)
    raise Undecided("value.unknown-function", name=expr.func.__name__)


def _surds_only(expr: Any) -> bool:
    from sympy import Pow

    return all(each.exp.is_Rational and each.exp.q <= 2 for each in expr.atoms(Pow))


def _product(expr: Any, names: Names) -> Term:
    coefficient, rest = expr.as_coeff_Mul(rational=True)
    above: list[b.Like] = [abs(int(coefficient.p))]
    below: list[b.Like] = [int(coefficient.q)]
    for factor in rest.as_ordered_factors():
        if not factor.is_Pow:
            above.append(term_of(factor, names))
            continue
        base, exponent = term_of(factor.base, names), factor.exp
        side = below if exponent.is_Rational and exponent < 0 else above
        shown = term_of(abs(exponent) if side is below else exponent, names)
        side.append(b.sqrt(base) if shown == Num(Fraction(1, 2)) else b.power(base, shown))
    size = b.frac(b.mul(*above), b.mul(*below))
    return b.neg(size) if coefficient < 0 else size
