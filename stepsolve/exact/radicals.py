"""Square roots, absolute values, and the roots of polynomials."""

from fractions import Fraction

from stepsolve.exact.algebraic import roots_of as roots_of
from stepsolve.exact.algebraic import sqrt as sqrt
from stepsolve.exact.decide import conjugate, evident_sign, is_real
from stepsolve.exact.numbers import Scalar, generators


def absolute(value: Scalar) -> Scalar:
    """The modulus, for every value of the symbols: |√x| is not √x where x is negative."""
    if isinstance(value, Fraction):
        return abs(value)
    if not is_real(value):
        return sqrt(value * conjugate(value))
    is_plainly_real = all(each.always_real or not each.symbols for each in generators(value))
    if is_plainly_real and (side := evident_sign(value, weak=True)) is not None:
        return value * side
    from stepsolve.exact.bridge import applied

    return applied("abs", [value])
