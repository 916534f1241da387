"""The kinds of generator: symbols, square roots, named roots and opaque values."""

from fractions import Fraction
from math import gcd, isqrt
from typing import Any
from weakref import WeakSet

from stepsolve.exact.core.balls import Ball
from stepsolve.exact.core.field import Point, enclose, vanishes
from stepsolve.exact.core.named_roots import Root as Root
from stepsolve.exact.core.registry import LOCK, once
from stepsolve.exact.decide import discs, evident_sign, is_never_negative
from stepsolve.exact.export import Spellings, symbol_text, sympy_text
from stepsolve.exact.numbers import ONE, ZERO, Exact, Generator, Scalar, by_powers, generators, parts, symbols
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Sym


class Symbol(Generator):
    """A real unknown."""

    def __init__(self, name: Sym, positive: bool) -> None:
        super().__init__()
        self.name, self.positive = name, positive
        self.symbols = frozenset({self})

    def at(self, point: Point) -> Fraction:
        if self not in point:
            raise Undecided("value.has-symbols")
        return abs(point[self]) if self.positive else point[self]

    def ball(self, bits: int, point: Point) -> Ball:
        return Ball.of(self.at(point), bits)

    def text(self, spellings: Spellings) -> str:
        return symbol_text(spellings.get(self.name.key, self.name.key))


class Surd(Generator):
    """The principal square root of a whole number, of −1, or of another value that is positive or has symbols."""

    def __init__(self, radicand: Scalar, plain: bool) -> None:
        super().__init__((-radicand, ZERO, ONE), plain)
        self.radicand, self.symbols, self.precedence = radicand, symbols(radicand), 0 if plain else 3
        if self.symbols:
            self.real = all(each.real for each in generators(radicand))
            self.always_real = is_never_negative(radicand)
            self.positive = self.always_real and evident_sign(radicand) == 1
        else:
            self.real = self.always_real = self.positive = radicand != -1
        self.nonnegative = self.real
        self._ball: Ball | None = None

    def ball(self, bits: int, point: Point) -> Ball:
        unit = Ball(0, 1 << bits, 0, bits)
        if self.symbols:
            inside = enclose(self.radicand, bits, point)
            if inside.re < 0 and all(each.always_real for each in generators(self.radicand)):
                return inside._replace(re=-inside.re).sqrt().times(unit)
            return inside.complex_sqrt()
        if not self.real:
            return unit
        if self._ball is None or self._ball.bits != bits:
            self._ball = enclose(self.radicand, bits, point).sqrt()
        return self._ball

    def text(self, spellings: Spellings) -> str:
        return "I" if self is IMAGINARY else f"sqrt({sympy_text(self.radicand, spellings)})"

    def conjugate(self) -> Scalar:
        return -self.value() if self is IMAGINARY else super().conjugate()

    def shows_zero(self, value: Exact) -> bool:
        """a + b√q is zero when a² = b²q and the signs of a and b are opposite."""
        if self.plain:
            return False
        scaled = value * self.value() if -1 in by_powers(value, self) else value
        powers = by_powers(scaled, self)
        a, b = powers.get(0, ZERO), powers.get(1, ZERO)
        if vanishes(a) and vanishes(b):
            return True
        if symbols(scaled):
            are_opposite = evident_sign(a * b) == -1
        else:
            are_opposite = any(ball.excludes_zero for ball in discs(a - b * self.value(), 16384))
        return are_opposite and vanishes(a * a - b * b * self.radicand)


class Opaque(Generator):
    """A SymPy expression that is not algebraic in its parts: π, ln x, 2ⁿ, a sum to a symbolic bound.

    ``bridge`` makes them, and gives them what SymPy knows.
    """

    precedence, most_bits = 2, 512

    def __init__(self, expr: Any, inside: frozenset[Generator], modulus: tuple[Scalar, ...]) -> None:
        super().__init__(modulus, plain=False)
        self.expr, self.symbols = expr, inside


def symbol(name: Sym, positive: bool = False) -> Symbol:
    return once(("symbol", name.key, positive), lambda: Symbol(Sym(name.name, name.sub, name.accent), positive))


def surd(radicand: Scalar, plain: bool = False) -> Surd:
    return once(("surd", radicand), lambda: Surd(radicand, plain))


IMAGINARY = surd(Fraction(-1), plain=True)
_UNFACTORED: WeakSet[Surd] = WeakSet()  # their radicands are coprime, and none is a square


def unfactored_sqrt(number: int) -> Scalar:
    """The square root of a whole number with no small factor, in terms of those that are in use.

    Square roots of coprime numbers are independent, so the numbers need not be prime for their roots to be plain.
    """
    result: Scalar = ONE
    with LOCK:
        for known in list(_UNFACTORED):
            while (shared := gcd(number, parts(known.radicand)[0][()])) > 1:
                number, result = number // shared, result * _sqrt(shared, plain=False)
        return result * _sqrt(number, plain=True)


def _sqrt(number: int, plain: bool) -> Scalar:
    if isqrt(number) ** 2 == number:
        return Fraction(isqrt(number))
    generator = surd(Fraction(number), plain)
    if generator.plain:
        _UNFACTORED.add(generator)
    return generator.value()


def reading_order(generator: Generator) -> tuple[int, Any]:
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
