"""The value of a scalar term, and the scalar functions."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import comb, factorial

from stepsolve.exact.decide import ascending, conjugate, rounded, sign
from stepsolve.exact.generators import IMAGINARY, symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, product, reciprocal, symbols, total
from stepsolve.exact.radicals import absolute, sqrt
from stepsolve.limits import spend, within
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import terms as t


def constant(name: str) -> Scalar:
    if name == "i":
        return IMAGINARY.value()
    if name not in ("pi", "e"):
        raise Undecided(f"value.constant-{'dots' if name == 'dots' else 'other'}")
    from stepsolve.exact.bridge import applied

    return applied(name, [])


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if isinstance(exponent, Fraction):
        within("exponent", abs(exponent.numerator) if base not in (0, 1, -1) else 0)
        if exponent < 0:
            return power(reciprocal(base), -exponent)
        if isinstance(base, Fraction):
            bits = (max(abs(base.numerator), base.denominator).bit_length() - 1) * int(exponent)
            within("result-digits", bits * 3 // 10)
            spend(bits // 64)
        if exponent.denominator <= 2:
            return (base if exponent.denominator == 1 else sqrt(base)) ** exponent.numerator
        if exponent.denominator % 2 and not symbols(base) and isinstance(base, Fraction) and base < 0:
            return power(-base, exponent) * (-ONE) ** exponent.numerator  # the real odd root, as in school
    from stepsolve.exact.bridge import applied

    return applied("pow", [base, exponent])


def function(name: str, args: list[Scalar]) -> Scalar:
    """A scalar function of ``syntax.vocabulary`` at exact arguments."""
    numeric = not symbols(*args)
    args = list(map(_unmasked, args)) if numeric and name.startswith("arc") else args
    whole = [int(each) for each in args if isinstance(each, Fraction) and each.denominator == 1 and each >= 0]
    match name, args:
        case "sqrt", [x]:
            return sqrt(x)
        case "root", [x, n]:
            return power(x, reciprocal(n))
        case "abs" | "absolute", [x]:
            return absolute(x)
        case "conj", [x]:
            return conjugate(x)
        case "sigmoid", [x]:
            return reciprocal(1 + function("exp", [-x]))
        case "relu", [x]:
            return function("max", [x, ZERO])
        case "lg", [x]:
            return function("log", [x, Fraction(10)])
        case "log", [x, base]:
            return function("ln", [x]) * reciprocal(function("ln", [base]))
        case "sign", [x] if numeric:
            return ONE * sign(x)
        case "max" | "min", _ if numeric:
            return (max if name == "max" else min)(args, key=ascending)
        case "factorial" | "binom", _ if len(whole) == len(args):
            within("result-digits", whole[0] * len(str(whole[0])) * 9 // 10)
            return Fraction(factorial(*whole) if name == "factorial" else comb(*whole))
        case "ln" | "log", [x] if numeric and sign(x) <= 0:
            raise Undefined("value.log-domain")
    from stepsolve.exact.bridge import applied

    return applied(name, args)


def _unmasked(number: Scalar) -> Scalar:
    """A multiple of 1/2 as itself, however square roots hide it: arccos 1 is 0, and SymPy must see the 1."""
    with suppress(Undecided):
        half = rounded(2 * number, 0)[0] / 2
        return number if number - half else half
    return number


def scalar_of(term: t.Term, lookup: Callable[[t.Sym], Scalar] = lambda name: symbol(name).value()) -> Scalar:
    """The value of a term with no matrices, sums or derivatives in it."""
    match term:
        case t.Num(value):
            return value
        case t.Sym():
            return lookup(term)
        case t.Const(name):
            return constant(name)
        case t.Add(terms):
            return total(scalar_of(each, lookup) for each in terms)
        case t.Mul(factors):
            return product(scalar_of(each, lookup) for each in factors)
        case t.Neg(body):
            return -scalar_of(body, lookup)
        case t.Group(body):
            return scalar_of(body, lookup)
        case t.Frac(top, bottom):
            return scalar_of(top, lookup) * reciprocal(scalar_of(bottom, lookup))
        case t.Pow(base, exponent):
            return power(scalar_of(base, lookup), scalar_of(exponent, lookup))
        case t.Call(name, args):
            return function(name, [scalar_of(each, lookup) for each in args])
    raise Undecided("value.not-scalar")
