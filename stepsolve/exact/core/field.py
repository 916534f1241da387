"""Exact: a quotient of polynomials in generators, kept in a normal form.

A generator is a symbol, a square root, a named root of a polynomial, or an opaque value such as ln 3. Powers of
a square root or a named root are reduced by its polynomial, and neither ever stays in a denominator, so one
class serves Q(√2, i), Q[λ]/(p) and Q(a, b). A result that is rational is always a plain Fraction.

Division needs the zero test, and the zero test needs arithmetic, so both are here. Discs can show that a value is
not zero; only algebra shows that it is, and each kind of generator brings its own.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from stepsolve.exact.core import sparse
from stepsolve.exact.core.balls import Ball, TooWide
from stepsolve.limits import counted_cache, spend, within
from stepsolve.messages.errors import Undecided, Undefined

MOST_BITS = 1 << 16
_SERIALS = itertools.count()


class Generator:
    """``modulus`` is the monic polynomial that it satisfies, constant first; empty if there is none.

    A generator is younger than every generator in its modulus. ``plain`` means that a polynomial in plain
    generators is zero only if its normal form is, unless a ``named`` root stands beside another algebraic number.
    ``real`` means real wherever its roots and logarithms are taken in their real domains, as √x and ln x are;
    ``always_real``, for every value of the symbols. The other flags too are true only where that is certain.
    """

    real = always_real = True
    named = positive = nonnegative = may_be_zero = False
    most_bits = MOST_BITS  # of its discs
    precedence = 0  # a value's generator of the highest precedence is asked whether the value is zero

    def __init__(self, modulus: tuple[Scalar, ...] = (), plain: bool = True) -> None:
        self.serial = next(_SERIALS)
        self.modulus, self.plain = modulus, plain
        self.degree = len(modulus) - 1 if modulus else 1 << 30
        self.symbols: frozenset[Generator] = frozenset()
        self._powers: dict[int, Scalar] = {}

    def ball(self, bits: int, point: Point) -> Ball:
        """A disc about its value, where the symbols have the values of the point."""
        raise NotImplementedError

    def text(self, spellings: Mapping[str, str]) -> str:
        """In SymPy's syntax."""
        raise NotImplementedError

    def conjugate(self) -> Scalar:
        """For one that is not always real."""
        raise Undecided("value.may-not-be-real", value=self.text({}))

    def shows_zero(self, value: Exact) -> bool:
        """Whether the laws of this kind of generator show that a polynomial in it is zero."""
        return False

    def value(self, exponent: int = 1) -> Exact:
        return Exact({((self, exponent),): 1}, {(): 1})

    def power(self, exponent: int) -> Scalar:
        """The reduced form of a power that is out of range."""
        if exponent not in self._powers:
            if exponent == self.degree:
                found = total(-c * (self.value(k) if k else 1) for k, c in enumerate(self.modulus[:-1]))
            elif exponent < 0:  # only a square root has these
                found = self.power(2) ** (exponent // 2) * (self.value() if exponent % 2 else 1)
            else:
                found = self.power(exponent - 1) * self.value()
            self._powers[exponent] = found
        return self._powers[exponent]


Monomial = tuple[tuple[Generator, int], ...]
Polynomial = dict[Monomial, int]
Point = Mapping[Generator, Fraction]


class Exact:
    """``==`` compares normal forms. Truth is mathematical: ``not x`` means that x is identically zero."""

    __slots__ = ("top", "bottom", "_generators", "_hash")

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        self.top, self.bottom = top, bottom
        self._generators: frozenset[Generator] | None = None
        self._hash: int | None = None

    @property
    def generators(self) -> frozenset[Generator]:
        if self._generators is None:
            self._generators = frozenset(each for part in (self.top, self.bottom) for m in part for each, _ in m)
        return self._generators

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exact) and self.top == other.top and self.bottom == other.bottom

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((frozenset(self.top.items()), frozenset(self.bottom.items())))
        return self._hash

    def __bool__(self) -> bool:
        return not is_zero(self)

    def __repr__(self) -> str:
        return sparse.text(self.top, self.bottom, lambda generator: generator.text({}))

    def __neg__(self) -> Exact:
        return Exact({m: -c for m, c in self.top.items()}, self.bottom)

    def __add__(self, other: Scalar | int) -> Scalar:
        if not isinstance(other, Exact | Fraction | int):
            return NotImplemented
        top, bottom = parts(other)
        if not top:
            return self
        if bottom == self.bottom:
            return quotient(sparse.plus(self.top, top), bottom)
        return quotient(
            sparse.plus(sparse.times(self.top, bottom), sparse.times(top, self.bottom)),
            sparse.times(self.bottom, bottom),
        )

    __radd__ = __add__

    def __sub__(self, other: Scalar | int) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar | int) -> Scalar:
        return -self + other

    def __mul__(self, other: Scalar | int) -> Scalar:
        if not isinstance(other, Exact | Fraction | int):
            return NotImplemented
        top, bottom = parts(other)
        return reduced(sparse.times(self.top, top), sparse.times(self.bottom, bottom))

    __rmul__ = __mul__

    def __truediv__(self, other: Scalar | int) -> Scalar:
        return self * reciprocal(other)

    def __rtruediv__(self, other: Scalar | int) -> Scalar:
        return reciprocal(self) * other

    def __pow__(self, exponent: int) -> Scalar:
        if exponent < 0:
            return reciprocal(self) ** -exponent
        if exponent < 2:
            return self if exponent else ONE
        within("degree" if any(each.symbols for each in self.generators) else "exponent", exponent)
        if len(self.top) == 1 and self.bottom == {(): 1} and exponent <= 30:
            ((monomial, coefficient),) = self.top.items()
            return reduced({tuple((each, e * exponent) for each, e in monomial): coefficient**exponent}, self.bottom)
        half = self ** (exponent // 2)
        within("result-digits", max(map(abs, parts(half)[0].values())).bit_length() * 3 // 5)
        return half * half * self if exponent % 2 else half * half


Scalar = Fraction | Exact
ZERO, ONE = Fraction(0), Fraction(1)


def parts(value: Scalar | int) -> tuple[Polynomial, Polynomial]:
    if isinstance(value, Exact):
        return value.top, value.bottom
    return {(): value.numerator} if value else {}, {(): value.denominator}


def whole(polynomial: Polynomial) -> Scalar:
    return quotient(polynomial, {(): 1})


def generators(value: Scalar) -> frozenset[Generator]:
    return value.generators if isinstance(value, Exact) else frozenset()


def symbols(*values: Scalar) -> frozenset[Generator]:
    """The free symbols, those inside square roots and functions too."""
    return frozenset(symbol for value in values for each in generators(value) for symbol in each.symbols)


def total(values: Iterable[Scalar]) -> Scalar:
    result: Scalar = ZERO
    for value in values:
        result = result + value
    return result


def product(values: Iterable[Scalar]) -> Scalar:
    result: Scalar = ONE
    for value in values:
        result = result * value
    return result


def by_powers(value: Scalar, generator: Generator) -> dict[int, Scalar]:
    """The coefficient of each power of a generator that is not in the denominator."""
    top, bottom = parts(value)
    groups: dict[int, Polynomial] = defaultdict(dict)
    for monomial, coefficient in top.items():
        rest = dict(monomial)
        exponent = rest.pop(generator, 0)
        groups[exponent][tuple(rest.items())] = coefficient
    return {exponent: quotient(group, bottom) for exponent, group in groups.items()}


def coefficients(value: Scalar, generator: Generator) -> list[Scalar]:
    """The value as a polynomial in the generator, constant first."""
    found = by_powers(value, generator)
    return [found.get(k, ZERO) for k in range(max(found, default=-1) + 1)]


def horner(polynomial: Iterable[Scalar], at: Scalar) -> Scalar:
    """A polynomial, constant first, at a value."""
    result: Scalar = ZERO
    for coefficient in reversed(list(polynomial)):
        result = result * at + coefficient
    return result


def reduced(top: Polynomial, bottom: Polynomial) -> Scalar:
    """top/bottom, with the powers that are out of range reduced."""
    settled: Polynomial = {}
    pending: dict[tuple[Generator, int], Polynomial] = defaultdict(dict)
    for monomial, coefficient in top.items():
        for position, (generator, exponent) in enumerate(monomial):
            if not -1 <= exponent < generator.degree:
                pending[generator, exponent][monomial[:position] + monomial[position + 1 :]] = coefficient
                break
        else:
            settled[monomial] = coefficient
    if not pending:
        return quotient(top, bottom)
    rest = (reduced(group, {(): 1}) * generator.power(exponent) for (generator, exponent), group in pending.items())
    top, below = parts(whole(settled) + total(rest))
    return quotient(top, sparse.times(below, bottom))


def quotient(top: Polynomial, bottom: Polynomial) -> Scalar:
    """The normal form of a reduced polynomial over one in symbols and opaque values."""
    if not top:
        return ZERO
    if len(bottom) == 1 or len(top) == 1:
        top, bottom = sparse.without_common_monomial(top, bottom) if () not in bottom else (top, bottom)
    else:
        top, bottom = sparse.cancel(top, bottom)
    if len(top) == len(bottom) == 1 and () in top and () in bottom:
        return Fraction(top[()], bottom[()])
    return Exact(*sparse.without_content(top, bottom))


def reciprocal(value: Scalar | int) -> Scalar:
    """A value with symbols is inverted where it is not zero; the kernel sees to that side condition."""
    if not (isinstance(value, Exact) and symbols(value)) and not value:
        raise Undefined("value.division-by-zero")
    return _reciprocal(value) if isinstance(value, Exact) else 1 / Fraction(value)


@counted_cache(256)
def _reciprocal(value: Exact) -> Scalar:
    algebraic = [each for each in value.generators if each.modulus]
    if not algebraic:
        return quotient(value.bottom, value.top)
    generator = max(algebraic, key=lambda each: each.serial)
    powers = by_powers(value, generator)
    if generator.degree == 2 and not generator.plain and len(powers) == 1:
        ((exponent, rest),) = powers.items()  # 1/√q is kept as it is: that is shorter than √q/q
        return reciprocal(rest) * generator.value(-exponent)
    if all(each.plain and not each.named for each in value.generators):  # (a + b√q)(a − b√q) has one root fewer
        top = whole(value.top)
        other = top - 2 * by_powers(top, generator)[1] * generator.value()
        return whole(value.bottom) * other * reciprocal(top * other)
    if -1 in powers:
        return reciprocal(value * generator.value()) * generator.value()
    return horner(_modular_inverse(coefficients(value, generator), list(generator.modulus)), generator.value())


def _modular_inverse(element: list[Scalar], modulus: list[Scalar]) -> list[Scalar]:
    """By Euclid's algorithm. A factor shared with the modulus belongs to other roots, and is divided out."""
    before, now = modulus, trimmed(element)
    old: list[Scalar] = []
    new: list[Scalar] = [ONE]
    while len(now) > 1:
        multiple, rest = divide(before, now)
        if not rest:
            smaller = divide(modulus, now)[0]
            return _modular_inverse(divide(element, smaller)[1], smaller)
        step = [*old, *[ZERO] * (len(multiple) + len(new) - 1 - len(old))]
        for (i, a), (j, b) in itertools.product(enumerate(multiple), enumerate(new)):
            step[i + j] -= a * b
        before, now, old, new = now, rest, new, step
    scale = reciprocal(now[0] if now else ZERO)
    return [each * scale for each in new]


def trimmed(polynomial: list[Scalar]) -> list[Scalar]:
    while polynomial and not polynomial[-1]:
        polynomial = polynomial[:-1]
    return polynomial


def divide(dividend: list[Scalar], divisor: list[Scalar]) -> tuple[list[Scalar], list[Scalar]]:
    """Long division of polynomials, constant first: the quotient and the remainder."""
    rest, scale = list(dividend), reciprocal(divisor[-1])
    result: list[Scalar] = [ZERO] * max(len(dividend) - len(divisor) + 1, 0)
    for shift in reversed(range(len(result))):
        result[shift] = factor = rest.pop() * scale
        for k, coefficient in enumerate(divisor[:-1]):
            rest[shift + k] -= factor * coefficient
    return result, trimmed(rest)


def enclose(value: Scalar, bits: int, point: Point) -> Ball:
    """A disc about the value at the point. It shrinks as ``bits`` grows; TooWide asks for more."""
    if not isinstance(value, Exact):
        return Ball.of(value, bits)
    top = sparse.enclose(value.top, bits, lambda generator: generator.ball(bits, point))
    if len(value.bottom) == 1 and () in value.bottom:
        return top.over(value.bottom[()])
    return top.times(sparse.enclose(value.bottom, bits, lambda generator: generator.ball(bits, point)).inverse())


def discs(value: Scalar, most: int = MOST_BITS, point: Point | None = None) -> Iterator[Ball]:
    """Ever smaller discs about a number."""
    bits, most = 128, min([most, *(generator.most_bits for generator in generators(value))])
    while bits <= most:
        with suppress(TooWide):
            yield enclose(value, bits, point or {})
        bits *= 2


def is_zero(value: Scalar) -> bool:
    """Whether the value is identically zero. Raises Undecided rather than guess."""
    if not isinstance(value, Exact):
        return not value
    if all(generator.plain for generator in value.generators) and not has_related_roots(value):
        return False
    if len(value.top) == 1 and not any(generator.may_be_zero for generator in value.generators):
        return False
    value = whole(value.top)
    varying = [generator for generator in generators(value) if generator.symbols]
    if not varying:
        if any(ball.excludes_zero for ball in discs(value, 256)):
            return False
    elif all(generator in generator.symbols for generator in varying):
        return all(map(is_zero, by_powers(value, varying[0]).values()))
    if vanishes(value):
        return True
    if _is_nonzero_somewhere(value):
        return False
    raise Undecided("value.zero-undecided")


def has_related_roots(value: Exact) -> bool:
    """One named root generates a field on its own. Beside another algebraic number it may not."""
    return any(each.named for each in value.generators) and sum(bool(each.modulus) for each in value.generators) > 1


def vanishes(value: Scalar) -> bool:
    """True only when algebra shows that the value is zero."""
    if not isinstance(value := whole(parts(value)[0]), Exact):
        return not value
    *others, leader = sorted(value.generators, key=lambda generator: (generator.precedence, generator.serial))
    varying = [] if leader.symbols else [generator for generator in others if generator.symbols]
    return any(all(map(vanishes, by_powers(value, x).values())) for x in varying[:1]) or leader.shows_zero(value)


def _is_nonzero_somewhere(value: Scalar) -> bool:
    names = sorted(symbols(value), key=lambda name: name.text({}))
    if not names:
        return any(ball.excludes_zero for ball in discs(value))
    on_one_line = [(Fraction(2, 7), ZERO), (Fraction(17, 5), ZERO), (Fraction(-5, 3), ZERO)]
    for start, shift in (*on_one_line, (Fraction(3, 11), Fraction(5, 13))):
        point = {x: start / k + shift * k * k for k, x in enumerate(names, 1)}
        spend(100 * len(generators(value)))
        with suppress(ArithmeticError, Undecided):
            if any(ball.excludes_zero for ball in discs(value, 256, point)):
                return True
    return False
