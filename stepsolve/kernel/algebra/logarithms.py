"""The laws of logarithms, used only on factors that are shown to be positive."""

from contextlib import suppress
from fractions import Fraction

from stepsolve.exact.calculus import replace
from stepsolve.exact.generators import Opaque, Surd
from stepsolve.exact.numbers import ZERO, Generator, Scalar, generators, symbols
from stepsolve.exact.scalars import function
from stepsolve.kernel.algebra.signs import Known
from stepsolve.messages.errors import Undecided


def logarithm(value: Scalar, known: Known) -> Scalar:
    """ln of a product of powers, as a sum. Undecided unless the value is positive factor by factor."""
    from stepsolve.exact.factoring import factorise

    constant, factors = factorise(value)
    result: Scalar = ZERO
    for factor, count in factors:
        if (own := _of_generator(factor, known)) is None:
            signs = known.signs(factor)
            if signs not in ({1}, {-1}):
                raise Undecided("kernel.needs-trials")
            own, constant = function("ln", [factor * min(signs)]), constant * Fraction(min(signs)) ** count
        result += count * own
    if constant <= 0:
        raise Undecided("kernel.needs-trials")
    return result + function("ln", [constant])


def _of_generator(factor: Scalar, known: Known) -> Scalar | None:
    """ln of a root, a power or a factorial, which is positive wherever it is defined."""
    import sympy as sp

    from stepsolve.exact.bridge import from_sympy

    if any(isinstance(each, Surd) and each.value(-1) == factor for each in generators(factor)):
        return -logarithm(1 / factor, known)
    match [each for each in generators(factor) if each.value() == factor]:
        case [Surd() as surd]:
            return logarithm(surd.radicand, known) / 2
        case [Opaque(expr=sp.factorial())]:
            return function("ln", [factor])
        case [Opaque(expr=sp.exp() | sp.Pow() as expr, real=True)]:
            base, exponent = map(from_sympy, expr.as_base_exp())
            return exponent * logarithm(base, known)
    return None


def opened(value: Scalar, known: Known) -> Scalar:
    """The value with each logarithm of a product written as a sum, where that is allowed."""
    changes: dict[Generator, Scalar] = {}
    for each in generators(value):
        if isinstance(each, Opaque) and each.symbols and each.expr.func.__name__ == "log":
            from stepsolve.exact.bridge import from_sympy

            with suppress(Undecided):
                changes[each] = logarithm(from_sympy(each.expr.args[0]), known)
    return replace(value, changes)


def are_equal(left: Scalar, right: Scalar, known: Known) -> bool:
    """Whether the laws of logarithms show the two equal: as they stand, or as positive values with one logarithm."""
    if not symbols(left, right) or not any(isinstance(each, Opaque) for each in generators(left - right)):
        return False
    with suppress(Undecided):
        if opened(left - right, known) == 0:
            return True
        return logarithm(left, known) == logarithm(right, known)
    return False
