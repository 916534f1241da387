"""The one identity of trigonometry that matrices keep needing: sin² + cos² = 1."""

from dataclasses import dataclass

from stepsolve.exact.generators import Opaque, Symbol, symbol
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Exact,
    Generator,
    Scalar,
    by_powers,
    denominator,
    generators,
    numerator,
    parts,
    total,
)
from stepsolve.model.terms import Sym


@dataclass(frozen=True, slots=True)
class Angle:
    """The sine and the cosine of one real angle: a point on the unit circle."""

    sine: Opaque
    cosine: Opaque

    @property
    def size(self) -> Scalar:
        from stepsolve.exact.bridge import from_sympy

        return from_sympy(self.sine.expr.args[0])

    @property
    def half_tangent(self) -> Symbol:
        """A symbol for tan(θ/2)."""
        return symbol(Sym(f"tangent{self.sine.serial}"))

    def at(self, cosine: Scalar, sine: Scalar) -> dict[Generator, Scalar]:
        return {self.cosine: cosine, self.sine: sine}

    @property
    def charts(self) -> list[dict[Generator, Scalar]]:
        """The whole circle: as rational functions of tan(θ/2), and the one point that those miss."""
        tangent = self.half_tangent.value()
        scale = 1 + tangent**2
        return [self.at((1 - tangent**2) / scale, 2 * tangent / scale), self.at(-ONE, ZERO)]


def angles(*values: Scalar, fixed: bool = False) -> list[Angle]:
    """Those with symbols whose sine or cosine stands in the values; with ``fixed``, plain numbers too."""
    waves = {own for value in values for own in generators(value) if _is_call(own, "sin", "cos") and own.always_real}
    sizes = {wave.expr.args[0] for wave in waves if isinstance(wave, Opaque) and (wave.symbols or fixed)}
    if not sizes:
        return []
    from stepsolve.exact.bridge import applied, from_sympy

    pairs = [[applied(name, [from_sympy(size)]) for name in ("sin", "cos")] for size in sorted(sizes, key=str)]
    plain = [[own for wave in pair for own in generators(wave) if isinstance(own, Opaque)] for pair in pairs]
    return [Angle(*pair) for pair in plain if len(pair) == 2 and _is_call(pair[0], "sin")]


def _is_call(generator: Generator, *names: str) -> bool:
    return isinstance(generator, Opaque) and generator.expr.func.__name__ in names


def without_square(value: Scalar, wave: Generator, other: Scalar) -> Scalar:
    """The value with each square of the sine or cosine written as 1 less the square of the other."""
    powers = by_powers(numerator(value), wave).items()
    square = 1 - other**2
    return total(rest * square ** (k // 2) * wave.value() ** (k % 2) for k, rest in powers) / denominator(value)


def forms(value: Scalar) -> list[Scalar]:
    """The value as it is, with no sin², and with no cos². One may factor, or be short, where another is not."""
    in_cosines = in_sines = value
    for angle in angles(value, fixed=True):
        in_cosines = without_square(in_cosines, angle.sine, angle.cosine.value())
        in_sines = without_square(in_sines, angle.cosine, angle.sine.value())
    return list(dict.fromkeys([value, in_cosines, in_sines]))


def shortest(value: Scalar) -> Scalar:
    """The value with each sin² written 1 − cos², wherever that leaves fewer terms."""
    if not isinstance(value, Exact):
        return value
    for sine in [each for each in value.generators if isinstance(each, Opaque) and _is_call(each, "sin")]:
        from stepsolve.exact.bridge import applied, from_sympy

        other = without_square(value, sine, applied("cos", [from_sympy(sine.expr.args[0])]))
        value = min(value, other, key=lambda each: len(parts(each)[0]))
    return value
