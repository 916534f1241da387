"""The kinds of generator, each made once for each identity."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from stepsolve.exact.balls import Ball, TooWide
from stepsolve.exact.isolation import Isolation
from stepsolve.exact.numbers import ONE, ZERO, Exact, Generator, Polynomial, Scalar, symbols
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Sym

_G = TypeVar("_G", bound=Generator)
_KNOWN: WeakValueDictionary[Hashable, Generator] = WeakValueDictionary()
_LOCK = threading.RLock()


def _once(key: Hashable, make: Callable[[], _G]) -> _G:
    with _LOCK:
        if (found := _KNOWN.get(key)) is None:
            found = _KNOWN[key] = make()
    return cast(_G, found)


class Symbol(Generator):
    """A real unknown."""

    def __init__(self, name: Sym, positive: bool) -> None:
        super().__init__()
        self.name, self.positive = name, positive
        self.symbols = frozenset({self})

    def ball(self, bits: int) -> Ball:
        raise Undecided("value.has-symbols")


class Surd(Generator):
    """The square root of a prime, of −1, or of another value that is positive or has symbols."""

    def __init__(self, radicand: Scalar, plain: bool) -> None:
        super().__init__((-radicand, ZERO, ONE), plain)
        self.radicand, self.symbols, self.real = radicand, symbols(radicand), radicand != -1
        self._ball: Ball | None = None

    def ball(self, bits: int) -> Ball:
        if not self.real:
            return Ball(0, 1 << bits, 0, bits)
        if self._ball is None or self._ball.bits != bits:
            self._ball = enclose(self.radicand, bits).sqrt()
        return self._ball


class Root(Generator):
    """One root of an irreducible rational polynomial. The real roots come first, in increasing order."""

    def __init__(self, roots: Isolation, index: int) -> None:
        super().__init__(tuple(Fraction(each, roots.polynomial[-1]) for each in roots.polynomial))
        self.roots, self.index, self.real = roots, index, index < roots.real_count

    def ball(self, bits: int) -> Ball:
        return self.roots.balls(bits)[self.index]


class Opaque(Generator):
    """A SymPy expression that is not algebraic in its parts: π, ln x, 2ⁿ, a sum to a symbolic bound."""

    def __init__(self, expr: Any, inside: frozenset[Generator]) -> None:
        super().__init__(plain=False)
        self.expr, self.symbols = expr, inside
        self.real = bool(inside) or bool(expr.is_real)

    @property
    def has_bounds(self) -> bool:
        from sympy import Product, Sum

        return bool(self.expr.has(Sum, Product))

    def ball(self, bits: int) -> Ball:
        from sympy import PrecisionExhausted

        if self.symbols or not self.expr.is_number:
            raise Undecided("value.has-symbols")
        try:
            number = self.expr.evalf(bits // 3 + 10, strict=True)
        except PrecisionExhausted:
            raise TooWide from None
        if not all(part.is_Number and part.is_finite for part in number.as_real_imag()):
            raise Undecided("value.no-number")
        if abs(number) > 1 << 14_000:
            raise Undecided("value.no-number")
        re, im = (int(part * (1 << bits)) for part in number.as_real_imag())
        return Ball(re, im, 3 + (abs(re) + abs(im) >> bits), bits)


def symbol(name: Sym, positive: bool = False) -> Symbol:
    return _once(("symbol", name.key, positive), lambda: Symbol(Sym(name.name, name.sub, name.accent), positive))


def surd(radicand: Scalar, plain: bool = False) -> Surd:
    return _once(("surd", radicand), lambda: Surd(radicand, plain))


def root(roots: Isolation, index: int) -> Root:
    return _once(("root", roots.polynomial, index), lambda: Root(roots, index))


def opaque(expr: Any, inside: frozenset[Generator]) -> Opaque:
    return _once(("opaque", expr), lambda: Opaque(expr, inside))


IMAGINARY = surd(Fraction(-1), plain=True)


def enclose(value: Scalar, bits: int) -> Ball:
    """A disc about a number. It shrinks as ``bits`` grows; TooWide asks for more."""
    if not isinstance(value, Exact):
        return Ball.of(value, bits)
    top = _enclose(value.top, bits)
    if len(value.bottom) == 1 and () in value.bottom:
        return top.over(value.bottom[()])
    return top.times(_enclose(value.bottom, bits).inverse())


def _enclose(polynomial: Polynomial, bits: int) -> Ball:
    result = Ball(0, 0, 0, bits)
    powers: dict[tuple[Generator, int], Ball] = {}
    for monomial, coefficient in polynomial.items():
        term = Ball.of(1, bits)
        for pair in monomial:
            if pair not in powers:
                powers[pair] = pair[0].ball(bits).power(pair[1])
            term = term.times(powers[pair])
        result = result.plus(term, coefficient)
    return result
