"""A value with symbols taken apart, into pieces that tell where it is zero and what its sign is."""

from dataclasses import dataclass

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import conjugate, sign
from stepsolve.exact.generators import IMAGINARY, Surd, reading_order
from stepsolve.exact.numbers import (
    ZERO,
    Generator,
    Scalar,
    by_powers,
    coefficients,
    denominator,
    generators,
    parts,
    product,
    symbols,
)


@dataclass(frozen=True, slots=True)
class OverRoot:
    """``rest`` + ``weight``·√q."""

    rest: Scalar
    weight: Scalar
    root: Surd

    @property
    def norm(self) -> Scalar:
        """Its product with ``rest`` − ``weight``·√q, which has one square root fewer."""
        return self.rest**2 - self.weight**2 * self.root.radicand


@dataclass(frozen=True, slots=True)
class Squares:
    """A sum of the squares of real polynomials, with weights of one sign. Each ``base`` is led by its own symbol."""

    side: int
    bases: dict[Generator, Scalar]
    has_constant: bool

    def where_zero(self, value: Scalar) -> Scalar:
        """Another value, where every base is zero."""
        for name, base in self.bases.items():
            value = substitute(value, {name: name.value() - base})
        return value


def varying_roots(*values: Scalar) -> set[Surd]:
    """The square roots that have symbols under them."""
    return {own for value in values for own in generators(value) if isinstance(own, Surd) and own.symbols}


def dividing_roots(value: Scalar) -> Scalar:
    """The product of the square roots with symbols that the value divides by. ``denominator`` leaves them out."""
    roots = {root for monomial in parts(value)[0] for root, power in monomial if power < 0 and root.symbols}
    return product(root.value() for root in roots)


def over_root(value: Scalar) -> OverRoot | None:
    """By its outermost square root with symbols, if it has one. It must not divide by that."""
    if not (roots := varying_roots(value)):
        return None
    root = max(roots, key=lambda own: own.serial)
    powers = by_powers(value, root)
    return OverRoot(powers.get(0, ZERO), powers[1], root) if -1 not in powers else None


def real_and_imaginary(value: Scalar) -> list[Scalar]:
    mirrored = conjugate(value)
    return [(value + mirrored) / 2, (mirrored - value) * IMAGINARY.value() / 2]


def squares(value: Scalar) -> Squares | None:
    """By completing the square: a² − 2ac + 4b² + c² has the bases a − c and b."""
    is_real_polynomial = all(own.always_real and own.symbols <= {own} for own in generators(value))
    if not is_real_polynomial or symbols(denominator(value)):
        return None
    sides, bases = set[int](), dict[Generator, Scalar]()
    for name in sorted(symbols(value), key=reading_order):
        match coefficients(value, name):
            case [constant, linear, weight] if not symbols(weight):
                sides.add(sign(weight))
                bases[name] = name.value() + linear / (2 * weight)
                value = constant - linear**2 / (4 * weight)
    if symbols(value):
        return None
    sides |= {sign(value)} - {0}
    return Squares(sides.pop(), bases, bool(value)) if len(sides) == 1 else None
