"""The one identity of trigonometry that matrices keep needing: sin² + cos² = 1."""

from stepsolve.exact.generators import Opaque
from stepsolve.exact.numbers import Exact, Scalar, by_powers, denominator, numerator, parts, total


def shortest(value: Scalar) -> Scalar:
    """The value with each sin² written 1 − cos², wherever that leaves fewer terms."""
    if not isinstance(value, Exact):
        return value
    for sine in [each for each in value.generators if isinstance(each, Opaque) and each.expr.func.__name__ == "sin"]:
        from stepsolve.exact.bridge import applied, from_sympy

        square = 1 - applied("cos", [from_sympy(sine.expr.args[0])]) ** 2
        powers = by_powers(numerator(value), sine).items()
        other = total(rest * square ** (k // 2) * sine.value() ** (k % 2) for k, rest in powers) / denominator(value)
        value = min(value, other, key=lambda each: len(parts(each)[0]))
    return value
