"""The cases in which one expression is zero: its factors, each solved for an unknown where that can be done."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import ascending, evident_sign, is_never_negative, is_real, sign
from stepsolve.exact.domains import smooth_domain
from stepsolve.exact.factoring import cleared, factorise
from stepsolve.exact.generators import Opaque, Surd
from stepsolve.exact.ideals import has_no_solution
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Generator,
    Scalar,
    by_powers,
    generators,
    numerator,
    parts,
    product,
    symbols,
)
from stepsolve.exact.polynomials import Unknowns, affine_row, gradient, has_degree, monomials
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.scalars import constant, power, scalar_of
from stepsolve.exact.written import written
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.optimization.tools.points import has_root
from stepsolve.methods.optimization.tools.signs import Prover, fact_of, squares

UNSOLVED = 20  # the cost of a case that is still an equation


@dataclass(frozen=True, slots=True)
class Case:
    """left = right. It gives the value of the ``unknown``, if that is what stands on the left."""

    left: Scalar
    right: Scalar
    unknown: Generator | None = None

    @property
    def cost(self) -> float:
        """How much harder it makes the equations into which it is put."""
        if self.unknown is None:
            return UNSOLVED
        if not symbols(self.right):
            return 2 * has_root([self.right])
        is_affine = has_degree(1, self.right, tuple(symbols(self.right)))
        return (1 if is_affine else 3) + min(sum(map(len, parts(self.right))) / 10, 2)


@dataclass(frozen=True, slots=True)
class Zeros:
    """``nonzero`` factors vanish nowhere in the domain, and ``squares`` are sums of squares.

    ``is_progress`` is False if the only case is the equation itself.
    """

    cases: tuple[Case, ...]
    nonzero: tuple[Scalar, ...]
    squares: tuple[Scalar, ...]
    is_progress: bool

    @property
    def cost(self) -> float:
        return max((case.cost for case in self.cases), default=-1) + len(self.cases) / 20


class Factoring:
    """The ``prover`` knows the domain."""

    def __init__(self, unknowns: Unknowns, prover: Prover) -> None:
        self.unknowns, self.prover = unknowns, prover

    def zeros(self, value: Scalar) -> Zeros:
        factors = [factor for factor, count in factorise(cleared(value))[1] if count > 0 and symbols(factor)]
        nonzero = [factor for factor in factors if self._is_never_zero(factor)]
        sums = [factor for factor in factors if factor not in nonzero and self._is_sum_of_squares(factor)]
        cases = [case for factor in factors if factor not in (*nonzero, *sums) for case in self._cases(factor)]
        for square in sums:
            slopes = [slope for slope in gradient(square, self.unknowns) if slope]
            if not has_no_solution(slopes, [numerator(case.left - case.right) for case in cases]):
                cases += self._cases(slopes[0])
        if not symbols(*(case.right for case in cases)) and len({case.unknown for case in cases}) == 1:
            cases.sort(key=lambda case: ascending(case.right))
        is_same = len(cases) == 1 and not cases[0].unknown and not symbols((cases[0].left - cases[0].right) / value)
        return Zeros(tuple(dict.fromkeys(cases)), tuple(nonzero), tuple(sums), not is_same)

    def without_exponentials(self, value: Scalar) -> Zeros | None:
        """The rest of the product as one equation, if it has an exponential factor and several unknowns."""
        factors = factorise(cleared(value))[1]
        rest = product(
            factor for factor, count in factors if count > 0 and symbols(factor) and not is_exponential(factor)
        )
        if len(symbols(rest)) < 2 or not any(is_exponential(factor) for factor, _ in factors):
            return None
        return Zeros((Case(rest, ZERO),), (), (), True)

    def _is_never_zero(self, value: Scalar) -> bool:
        return self.prover.shows((value, "!=")) if symbols(value) else bool(value)

    def _is_sum_of_squares(self, factor: Scalar) -> bool:
        is_quadratic = len(symbols(factor)) > 1 and has_degree(2, factor, self.unknowns)
        return is_quadratic and is_never_negative(factor) and not squares(factor)[1]

    def _cases(self, factor: Scalar) -> list[Case]:
        present = [unknown for unknown in self.unknowns if unknown in symbols(factor)]
        if len(present) == 1 and monomials(factor, self.unknowns) is not None:
            with suppress(Undecided):
                return [Case(present[0].value(), root, present[0]) for root in _real_roots(factor, present[0])]
        if linear := [case for unknown in present[::-1] if (case := self._linear(factor, unknown))]:
            return [min(linear, key=lambda case: case.cost)]
        undone = None if has_root([factor]) else self._inverted(factor) or _guessed(factor) or _squared(factor)
        return [undone or Case(factor, ZERO)]

    def _linear(self, factor: Scalar, unknown: Generator) -> Case | None:
        """ay + c = 0 gives y, if a and c are never both zero: then a is not zero where the equation holds."""
        if not has_degree(1, factor, (unknown,)):
            return None
        slope, rest = affine_row(factor, (unknown,))
        has_radical = any(isinstance(part, Surd) and part.symbols for part in generators(slope))
        if has_radical or not (any(map(self._is_never_zero, (slope, rest))) or has_no_solution([slope, rest], [])):
            return None
        return Case(unknown.value(), -rest / slope, unknown)

    def _inverted(self, factor: Scalar) -> Case | None:
        """a·g(u)ᵏ + c = 0 gives u, where g is a logarithm, an exponential or a root."""
        functions = [part for part in generators(factor) if part.symbols and part not in self.unknowns]
        for function in sorted(functions, key=lambda part: str(to_sympy(part.value())), reverse=True):
            powers = by_powers(factor, function)
            degree, rest = max(powers), powers.get(0, ZERO)
            if set(powers) - {0} != {degree} or symbols(powers[degree]) or symbols(rest) & function.symbols:
                continue
            if sides := _undone(function, degree, -rest / powers[degree]):
                inner, value = sides
                unknown = next((own for own in self.unknowns if own.value() == inner), None)
                if not symbols(value) or has_degree(1, value, self.unknowns) and unknown:
                    return Case(inner, value, unknown)
        return None


def is_exponential(factor: Scalar) -> bool:
    is_function = any(
        isinstance(part, Opaque) and part.symbols and part.value() == factor for part in generators(factor)
    )
    return is_function and isinstance(to_sympy(factor), sp.exp)


def _real_roots(polynomial: Scalar, unknown: Generator) -> list[Scalar]:
    """Those of axᵏ + c are written as radicals."""
    powers = by_powers(polynomial, unknown)
    degree = max(powers)
    if degree > 2 and set(powers) == {0, degree}:
        side = sign(target := -powers[0] / powers[degree])
        if degree % 2:
            return [side * power(side * target, Fraction(1, degree))]
        if isinstance(target, Fraction):
            return [way * power(target, Fraction(1, degree)) for way in (-1, 1) if side > 0]
    return [root for root, _ in roots_of(polynomial, unknown) if is_real(root)][::-1]


def _undone(function: Generator, degree: int, target: Scalar) -> tuple[Scalar, Scalar] | None:
    """u and its value, from g(u)ᵏ = target."""
    expr, goal = to_sympy(function.value()), to_sympy(target)
    if isinstance(expr, sp.log):
        return (from_sympy(expr.args[0]), from_sympy(sp.exp(goal))) if degree == 1 else None
    base, exponent = expr.as_base_exp()
    if not goal.is_positive:
        return None
    if base.is_number:
        return from_sympy(exponent), from_sympy(sp.expand_log(sp.log(goal)) / (degree * sp.log(base)))
    is_root = exponent.is_Rational and not exponent.is_Integer and goal.is_number
    return (from_sympy(base), power(target, 1 / Fraction(exponent.p * degree, exponent.q))) if is_root else None


def _guessed(factor: Scalar) -> Case | None:
    """A simple zero of a function of one unknown that is plainly monotone, such as eˣ + x − 1 or x² + ln x − 1."""
    unknown, *others = symbols(factor)
    domain = smooth_domain(written(factor))
    if others or any(scalar_of(own.terms[0]) != unknown.value() or own.links[0].sign != ">" for own in domain):
        return None
    prover, slope = Prover(map(fact_of, domain)), derivative(factor, unknown)
    if not (evident_sign(slope) or domain and (prover.positive(slope) or prover.positive(-slope))):
        return None
    for guess in (ZERO, ONE, -ONE, 2 * ONE, constant("e")):
        with suppress(Undecided, Undefined):
            if (not domain or sign(guess) > 0) and not substitute(factor, {unknown: guess}):
                return Case(unknown.value(), guess, unknown)
    return None


def _squared(factor: Scalar) -> Case | None:
    """a + b√q = 0 gives a² − b²q = 0. That may have more solutions, which the first equation then rejects."""
    radicals = [part for part in generators(factor) if isinstance(part, Surd) and part.symbols]
    if not radicals or any(isinstance(part, Opaque) and part.symbols for part in generators(factor)):
        return None
    radical = max(radicals, key=lambda part: part.serial)
    powers = by_powers(factor, radical)
    if not set(powers) <= {0, 1}:
        return None
    return Case(numerator(powers.get(0, ZERO) ** 2 - powers[1] ** 2 * radical.radicand), ZERO)
