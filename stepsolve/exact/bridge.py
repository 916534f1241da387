"""Exact scalars to SymPy expressions and back. No text is ever handed to SymPy's parsers."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy as sp
from sympy.printing.str import StrPrinter

from stepsolve.exact.algebraic import roots_of, sqrt
from stepsolve.exact.core.balls import Ball, TooWide
from stepsolve.exact.core.field import Exact, Point, by_powers, vanishes
from stepsolve.exact.core.lowest_terms import lowest_terms
from stepsolve.exact.core.named_roots import near, sympy_root
from stepsolve.exact.core.registry import once
from stepsolve.exact.decide import approximate, is_never_negative, sign
from stepsolve.exact.export import Spellings, symbol_text
from stepsolve.exact.generators import IMAGINARY, Opaque, Root, Surd, Symbol, symbol
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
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
from stepsolve.limits import spend, within
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Sym

FUNCTIONS: dict[str, Any] = {
    name: getattr(sp, name.replace("arc", "a"))
    for name in "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp sign factorial".split()  # noqa: SIM905
} | {"ln": sp.log, "log": sp.log, "abs": sp.Abs, "max": sp.Max, "min": sp.Min, "binom": sp.binomial}
FUNCTION_NAMES = {function: name for name, function in FUNCTIONS.items() if name != "log"} | {sp.conjugate: "conj"}
_OTHERS: dict[str, Callable[..., Any]] = {"pi": lambda: sp.pi, "e": lambda: sp.E, "pow": sp.Pow}
_MOST_REDUCED_DEGREE = 4
_LARGEST = sp.Float(2) ** 14_000
_PARTLY_REAL = (sp.asin, sp.acos, sp.acosh, sp.atanh, sp.acoth, sp.LambertW, sp.Ci, sp.Chi, sp.li, sp.loggamma)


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

    top, bottom = lowest_terms(value)
    result = expression(top) / expression(bottom)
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
        return min(found, key=lambda each: abs(near(expr) - approximate(each)))
    if isinstance(expr, sp.sign) and expr.args[0].is_Add and expr.args[0].could_extract_minus_sign():
        return -from_sympy(sp.sign(-expr.args[0]))  # so that sign(y − x) and sign(x − y) are one generator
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
    return once(("opaque", expr), lambda: _Function(expr)).value()


def unopened(expr: Any) -> Scalar:
    """The expression as one value, for export: as a quotient of polynomials, (x − a)ⁿ⁻¹ would divide by x − a."""
    return _atom(expr)


def kept_whole(expr: Any) -> Scalar:
    """A number, as one value unless it is algebraic: multiplied out, a sum of sigmoids fills pages."""
    return _atom(expr) if expr.has(sp.Function, sp.E) else from_sympy(expr)


def _is_real(expr: Any, always: bool) -> bool:
    """Whether its form shows it real on its real domain, or ``always``. SymPy will not say so of e^(1/x)."""
    if isinstance(expr, sp.Abs | sp.re | sp.im) or expr.is_number and expr.is_real:
        return True
    if expr.is_number and not expr.args or isinstance(expr, sp.CRootOf):
        return bool(expr.is_extended_real)
    everywhere = always or expr.is_number
    if isinstance(expr, sp.log) or isinstance(expr, sp.Pow) and not expr.exp.is_integer:
        argument = expr.args[0]
        stays_on_domain = _is_nonnegative(argument) if everywhere else not argument.is_nonpositive
        if not stays_on_domain:
            return False
    elif everywhere and isinstance(expr, _PARTLY_REAL):
        return False
    return all(_is_real(part, always) for part in expr.args)


def _is_nonnegative(expr: Any) -> bool:
    is_algebraic = not expr.has(sp.Function, sp.Sum, sp.Product)
    return bool(expr.is_nonnegative) or is_algebraic and is_never_negative(from_sympy(expr))


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Symbol(self, expr: Any) -> str:
        return symbol_text(expr.name)


class _Function(Opaque):
    def __init__(self, expr: Any) -> None:
        base, exponent = expr.as_base_exp()
        is_radical = base.is_Rational and base > 0 and exponent.is_Rational and 2 < exponent.q <= _MOST_REDUCED_DEGREE
        modulus = (-from_sympy(base**exponent.p), *[ZERO] * (exponent.q - 1), ONE) if is_radical else ()  # (∛2)³ is 2
        super().__init__(expr, symbols(*map(from_sympy, expr.free_symbols)), modulus)

    @cached_property
    def real(self) -> bool:  # type: ignore[override]
        return _is_real(self.expr, always=False)

    @cached_property
    def always_real(self) -> bool:  # type: ignore[override]
        return _is_real(self.expr, always=True)

    @cached_property
    def positive(self) -> bool:  # type: ignore[override]
        return bool(self.expr.is_positive)

    @cached_property
    def nonnegative(self) -> bool:  # type: ignore[override]
        return bool(self.expr.is_nonnegative)

    @cached_property
    def may_be_zero(self) -> bool:  # type: ignore[override]
        return not self.symbols and self.expr.is_zero is not False

    def ball(self, bits: int, point: Point) -> Ball:
        values = {to_sympy(name.value()): to_sympy(name.at(point)) for name in self.symbols if isinstance(name, Symbol)}
        if values and self.expr.has(sp.Sum, sp.Product):  # a bound cannot be given a fractional value
            raise Undecided("value.has-symbols")
        try:
            expr = self.expr.xreplace(values)
            if not expr.is_number:
                raise Undecided("value.has-symbols")
            number = expr.evalf(bits // 3 + 10, strict=True)
        except sp.PrecisionExhausted:
            raise TooWide from None
        except ValueError:  # from Max and Min
            raise Undefined("value.not-real") from None
        if not all(part.is_Number and part.is_finite for part in number.as_real_imag()) or abs(number) > _LARGEST:
            raise Undecided("value.no-number")
        re, im = (int(part * (1 << bits)) for part in number.as_real_imag())
        return Ball(re, im, 3 + (abs(re) + abs(im) >> bits), bits)

    def text(self, spellings: Spellings) -> str:
        expr = to_sympy(self.value(), spellings)
        return f"({_Printer().doprint(expr)})" if expr.is_Pow or expr.is_Add else str(_Printer().doprint(expr))

    def conjugate(self) -> Scalar:
        base, exponent = self.expr.as_base_exp()
        if self.symbols and base.is_number and base.is_zero is False and _is_real(exponent, always=True):
            return from_sympy(abs(base) ** (2 * exponent)) / self.value()  # z times its conjugate is |z|²
        conjugate = self.expr.conjugate()
        if self.symbols and (self.real or conjugate.has(sp.conjugate)):
            return super().conjugate()
        return from_sympy(conjugate)

    def shows_zero(self, value: Exact) -> bool:
        return _rewrites_to_zero(value) or all(map(vanishes, by_powers(value, self).values()))


def _rewrites_to_zero(value: Scalar) -> bool:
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
