"""Roots that are known only by their polynomial, what several of them satisfy together, and their names in SymPy."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any

from stepsolve.exact.core.balls import Ball
from stepsolve.exact.core.field import (
    MOST_BITS,
    ONE,
    Exact,
    Generator,
    Point,
    Scalar,
    coefficients,
    discs,
    divide,
    generators,
    has_related_roots,
    horner,
    parts,
    product,
    quotient,
    symbols,
    total,
)
from stepsolve.exact.core.isolation import Isolation
from stepsolve.exact.core.registry import once


class Root(Generator):
    """One root of an irreducible rational polynomial. The real roots come first, in increasing order."""

    named, precedence = True, 1

    def __init__(self, roots: Isolation, index: int) -> None:
        super().__init__(tuple(Fraction(each, roots.polynomial[-1]) for each in roots.polynomial))
        self.roots, self.index = roots, index
        self.real = self.always_real = index < roots.real_count
        ball = roots.balls(64)[index]
        self.positive = self.nonnegative = self.real and ball.re > ball.radius

    def ball(self, bits: int, point: Point) -> Ball:
        return self.roots.balls(bits)[self.index]

    def text(self, spellings: Mapping[str, str]) -> str:
        powers = reversed(list(enumerate(self.roots.polynomial)))
        polynomial = " + ".join(f"{c}*x**{k}" if k else str(c) for k, c in powers if c).replace("+ -", "- ")
        return f"CRootOf({polynomial}, {_sympy_index(self)})"

    def conjugate(self) -> Scalar:
        real = self.roots.real_count
        return root(self.roots, real + (self.index - real ^ 1)).value()

    def shows_zero(self, value: Exact) -> bool:
        families: dict[tuple[int, ...], list[Root]] = defaultdict(list)
        for member in sorted((x for x in value.generators if isinstance(x, Root)), key=lambda x: x.index):
            families[member.roots.polynomial].append(member)
        result: Scalar = value
        for family in families.values():
            result = _modulo_conjugates(result, family)
        if not isinstance(result, Exact):
            return not result
        return has_related_roots(result) and not symbols(result) and _is_below_separation_bound(result)


def root(roots: Isolation, index: int) -> Root:
    return once(("root", roots.polynomial, index), lambda: Root(roots, index))


def _modulo_conjugates(value: Scalar, family: list[Root]) -> Scalar:
    """Reduce by what several roots of one polynomial satisfy together, without building their splitting field."""
    modulus = list(family[0].modulus)
    degree = len(modulus) - 1
    if len(family) == degree:
        value = _by_symmetry(value, family)
        family = [each for each in family if each in generators(value)]
    if len(family) < 2 or len(family) > 3 and degree > 6:
        return value
    moduli = [modulus]
    for each in family[:-1]:  # the next root is one of p(x)/(x − λ)
        moduli.append(divide(moduli[-1], [-each.value(), ONE])[0])
    for each, own in zip(family[:0:-1], moduli[:0:-1], strict=True):
        value = horner(divide(coefficients(value, each), own)[1], each.value())
    return value


def _by_symmetry(value: Scalar, family: list[Root]) -> Scalar:
    """The product of all the roots is a coefficient, and a sum of their powers follows by Newton's identities."""
    modulus, degree = family[0].modulus, len(family)
    sums: list[Scalar] = [Fraction(degree)]
    for k in range(1, degree):
        sums.append(-k * modulus[degree - k] - total(modulus[degree - j] * sums[k - j] for j in range(1, k)))
    top, bottom = parts(value)
    terms = []
    for monomial, coefficient in top.items():
        own = {each: exponent for each, exponent in monomial if each in family}
        rest = quotient({tuple(pair for pair in monomial if pair[0] not in own): coefficient}, bottom)
        if len(own) == degree:
            inside = (-1) ** degree * modulus[0] * product(each.value() ** (e - 1) for each, e in own.items())
        elif list(own) == family[-1:]:
            exponent = own[family[-1]]
            inside = sums[exponent] - total(each.value(exponent) for each in family[:-1])
        else:
            inside = product(each.value(exponent) for each, exponent in own.items())
        terms.append(rest * inside)
    return total(terms)


def _is_below_separation_bound(value: Exact) -> bool:
    """A nonzero algebraic integer of degree D, with no conjugate above M, is at least M^(1−D)."""
    degree, size, scale = 1, max(map(abs, value.top.values())).bit_length() + len(value.top).bit_length(), 0
    for each in value.generators:
        degree *= each.degree
        ratios = [c for c in each.modulus if isinstance(c, Fraction)]
        whole = [int(c * lcm(*(other.denominator for other in ratios))) for c in ratios]
        highest = max(exponent for m in value.top for other, exponent in m if other is each)
        scale += highest * (max(map(abs, whole)).bit_length() + 1)
    needed = (size + scale) * degree + 2
    whole_value = Exact(value.top, {(): 1})
    return needed < MOST_BITS // 2 and any(
        ball.bits - (ball.size + ball.radius).bit_length() > needed for ball in discs(whole_value)
    )


def sympy_root(root: Root) -> Any:
    from sympy import CRootOf

    return CRootOf(_sympy_polynomial(root), _sympy_index(root))


def _sympy_polynomial(root: Root) -> Any:
    from sympy import Poly, Symbol

    return Poly(root.roots.polynomial[::-1], Symbol("x"))


@lru_cache(maxsize=256)
def _sympy_index(root: Root) -> int:
    """Its index as a CRootOf. With two or more conjugate pairs, only SymPy's own isolation tells the order."""
    if root.real or root.degree - root.roots.real_count == 2:
        return root.index
    from sympy import CRootOf

    ball = next(ball for ball in discs(root.value()) if ball.radius << 60 < ball.size)
    polynomial, centre = _sympy_polynomial(root), complex(ball.re / (1 << ball.bits), ball.im / (1 << ball.bits))
    margin = abs(centre) * 1e-9
    inside = [
        k
        for k, (low, high) in enumerate(_rectangles(polynomial), root.roots.real_count)
        if low.real - margin <= centre.real <= high.real + margin
        and low.imag - margin <= centre.imag <= high.imag + margin
    ]
    return inside[0] if len(inside) == 1 else min(inside, key=lambda k: abs(near(CRootOf(polynomial, k)) - centre))


@lru_cache(maxsize=16)
def _rectangles(polynomial: Any) -> list[tuple[complex, complex]]:
    """The corners of the rectangles by which CRootOf orders the roots that are not real."""
    from sympy import CRootOf

    scale, first = CRootOf(polynomial, 0).as_coeff_Mul()  # it may rescale the polynomial
    return [(complex(scale * low), complex(scale * high)) for low, high in first.poly.intervals(all=True, sqf=True)[1]]


@lru_cache(maxsize=256)
def near(expr: Any) -> complex:
    """A SymPy number with named roots in it, as floats."""
    from sympy import CRootOf

    return complex(expr.xreplace({each: each.eval_approx(17) for each in expr.atoms(CRootOf)}))
