"""Exact scalars to SymPy expressions and back. No text is ever handed to SymPy's parsers."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy as sp

from stepsolve.exact.decide import approximate, sign
from stepsolve.exact.generators import IMAGINARY, Opaque, Root, Surd, Symbol, opaque, symbol
from stepsolve.exact.numbers import (
    Generator,
    Polynomial,
    Scalar,
    generators,
    horner,
    product,
    reciprocal,
    symbols,
    total,
)
from stepsolve.exact.radicals import roots_of, sqrt
from stepsolve.limits import spend, within
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Sym

FUNCTIONS: dict[str, Any] = {
    name: getattr(sp, name.replace("arc", "a"))
    for name in "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp sign factorial".split()  # noqa: SIM905
} | {"ln": sp.log, "log": sp.log, "abs": sp.Abs, "max": sp.Max, "min": sp.Min, "binom": sp.binomial}
_OTHERS: dict[str, Callable[..., Any]] = {"pi": lambda: sp.pi, "e": lambda: sp.E, "pow": sp.Pow}
_X = sp.Symbol("x")


def sympy_symbol(name: Sym, positive: bool = False) -> Any:
    """The SymPy symbol that stands for a name inside the engine."""
    return sp.Symbol(name.key, positive=True) if positive else sp.Symbol(name.key, real=True)


def applied(name: str, args: list[Scalar]) -> Scalar:
    if name not in FUNCTIONS and name not in _OTHERS:
        raise Undecided("value.unknown-function", name=name)
    spend(500)
    return built(FUNCTIONS.get(name) or _OTHERS[name], *map(to_sympy, args))


def built(function: Callable[..., Any], *args: Any) -> Scalar:
    try:
        expr = function(*args)
    except ValueError:  # from Max, Min and their derivatives
        raise Undefined("value.not-real") from None
    return from_sympy(expr)


def to_sympy(value: Scalar, names: Mapping[str, str] | None = None) -> Any:
    """With ``names`` (keys to spellings) the result is for users: its symbols carry no assumptions."""
    if isinstance(value, Fraction):
        return sp.Rational(value.numerator, value.denominator)

    def expression(polynomial: Polynomial) -> Any:
        return sp.Add(*(sp.Mul(c, *(_power(each, e) for each, e in m)) for m, c in polynomial.items()))

    result = expression(value.top) / expression(value.bottom)
    if names is None:
        return result
    plain = {each: sp.Symbol(names.get(each.name, each.name)) for each in result.free_symbols}
    return result.xreplace(plain) if plain else result


def _power(generator: Generator, exponent: int) -> Any:
    if isinstance(generator, Symbol):
        return sympy_symbol(generator.name, generator.positive) ** exponent
    if isinstance(generator, Surd):
        radicand = to_sympy(generator.radicand)  # asking SymPy about a CRootOf can take seconds
        return sp.Pow(radicand, sp.Rational(exponent, 2), evaluate=not radicand.has(sp.CRootOf))
    if isinstance(generator, Root):
        return sympy_root(generator) ** exponent
    assert isinstance(generator, Opaque)
    return generator.expr**exponent


def sympy_root(root: Root) -> Any:
    return sp.CRootOf(sp.Poly(root.roots.polynomial[::-1], _X), sympy_index(root))


@lru_cache(maxsize=256)
def sympy_index(root: Root) -> int:
    """Its index as a CRootOf. With two or more conjugate pairs, only SymPy's own isolation tells the order."""
    if root.real or root.degree - root.roots.real_count == 2:
        return root.index
    polynomial, centre = sp.Poly(root.roots.polynomial[::-1], _X), approximate(root.value())
    margin = abs(centre) * 1e-9
    inside = [
        k
        for k, (low, high) in enumerate(_rectangles(polynomial), root.roots.real_count)
        if low.real - margin <= centre.real <= high.real + margin
        and low.imag - margin <= centre.imag <= high.imag + margin
    ]
    return inside[0] if len(inside) == 1 else min(inside, key=lambda k: abs(_near(sp.CRootOf(polynomial, k)) - centre))


@lru_cache(maxsize=16)
def _rectangles(polynomial: Any) -> list[tuple[complex, complex]]:
    """The corners of the rectangles by which CRootOf orders the roots that are not real."""
    scale, first = sp.CRootOf(polynomial, 0).as_coeff_Mul()  # it may rescale the polynomial
    return [(complex(scale * low), complex(scale * high)) for low, high in first.poly.intervals(all=True, sqf=True)[1]]


@lru_cache(maxsize=256)
def _near(expr: Any) -> complex:
    return complex(expr.xreplace({each: each.eval_approx(17) for each in expr.atoms(sp.CRootOf)}))


def from_sympy(expr: Any) -> Scalar:
    if expr.is_Rational:
        return Fraction(int(expr.p), int(expr.q))
    if expr.is_Float:
        return Fraction(repr(float(expr)))
    if expr.is_Symbol:
        return symbol(Sym.from_key(expr.name), bool(expr.is_positive)).value()
    if expr.is_Add:
        return total(map(from_sympy, expr.args))
    if expr.is_Mul:
        return product(map(from_sympy, expr.args))
    if expr is sp.I:
        return IMAGINARY.value()
    if expr in (sp.nan, sp.zoo, sp.oo, -sp.oo):
        raise Undefined("value.no-number")
    if isinstance(expr, sp.CRootOf):
        unknown = symbol(Sym("x"))
        polynomial = horner(map(from_sympy, reversed(expr.poly.all_coeffs())), unknown.value())
        found = [each for each, _ in roots_of(polynomial, unknown)]
        if expr.is_real:
            return found[: expr.poly.count_roots()][::-1][int(expr.index)]
        return min(found, key=lambda each: abs(_near(expr) - approximate(each)))
    if expr.is_Pow or isinstance(expr, sp.exp):
        return _from_power(*expr.as_base_exp())
    if isinstance(expr, sp.log) and (opened := _opened_log(expr)) != expr:
        return from_sympy(opened)
    return _atom(expr)


def _opened_log(expr: Any) -> Any:
    argument = expr.args[0]
    if argument.is_Rational and argument > 0:
        primes = sp.factorrat(argument, limit=3000)
        return sp.Add(*(count * sp.log(prime) for prime, count in primes.items()))
    return sp.expand_log(sp.log(sp.factor_terms(argument)))


def _from_power(base: Any, exponent: Any) -> Scalar:
    """b^(2n+1) is (bⁿ)²·b, so that equal powers meet as equal generators."""
    if exponent.is_Rational:
        within("exponent", abs(exponent.p))
        if exponent.q <= 2:
            value = from_sympy(base) if exponent.q == 1 else sqrt(from_sympy(base))
            return (value if exponent > 0 else reciprocal(value)) ** abs(int(exponent.p))
        whole, rest = divmod(int(exponent.p), int(exponent.q))
        return _from_power(base, sp.Integer(whole)) * _atom(base ** sp.Rational(1, exponent.q)) ** rest
    if base.is_Rational and len(primes := sp.factorrat(base, limit=3000)) and primes != {base: 1} and base:
        return product(_from_power(sp.Integer(prime), count * exponent) for prime, count in primes.items())
    factors = []
    for summand in sp.Add.make_args(sp.expand_mul(sp.expand_multinomial(exponent))):
        multiple, rest = summand.as_coeff_Mul(rational=True)
        if rest == 1:
            factors.append(_from_power(base, multiple))
            continue
        unit = base ** (rest / multiple.q)
        value = _atom(unit) if unit.is_Pow or isinstance(unit, sp.exp) else from_sympy(unit)
        factors.append(value ** int(multiple.p))
    return product(factors)


def _atom(expr: Any) -> Scalar:
    if expr.has(sp.nan, sp.zoo):
        raise Undefined("value.no-number")
    return opaque(expr, symbols(*map(from_sympy, expr.free_symbols))).value()


def rewrites_to_zero(value: Scalar) -> bool:
    """Whether the laws of logarithms, powers and trigonometry show a zero. Each rewriting is an identity."""
    expr = to_sympy(value)
    size = sp.count_ops(expr)
    if size > 400 or expr.has(sp.CRootOf):
        return False
    spend(200 * size)
    if _logarithms_cancel(expr):
        return True
    trigonometric = (sp.functions.elementary.trigonometric.TrigonometricFunction, sp.sinh, sp.cosh, sp.tanh)
    if expr.has(*trigonometric):
        expr = expr.rewrite(*trigonometric, sp.exp)
    expr = expr.replace(sp.log, lambda argument: sp.log(sp.factor(argument)))
    opened = sp.expand(sp.together(sp.expand_func(expr)).as_numer_denom()[0])
    modest = all(abs(each.p) < 1000 for each in opened.atoms(sp.Rational))  # logcombine makes them exponents
    return bool(opened == 0 or sp.powsimp(opened) == 0 or modest and sp.logcombine(opened) == 0)


def _logarithms_cancel(expr: Any) -> bool:
    """Σ cᵢ ln aᵢ is zero when Π aᵢ^cᵢ = 1, for whole cᵢ and positive algebraic aᵢ."""
    terms = [each.as_coeff_Mul() for each in sp.Add.make_args(expr)]
    if expr.free_symbols or not all(c.is_Integer and abs(c) < 200 and isinstance(f, sp.log) for c, f in terms):
        return False
    powers = [(from_sympy(f.args[0]), int(c)) for c, f in terms]
    if any(any(isinstance(each, Opaque) for each in generators(a)) or sign(a) <= 0 for a, _ in powers):
        return False
    return not product(a**c for a, c in powers) - 1
