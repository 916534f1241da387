"""That wherever an expression is zero, one of some listed equations holds: a reason for each of its factors."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import is_never_negative, is_real
from stepsolve.exact.domains import domain_of, smooth_domain
from stepsolve.exact.factoring import cleared, factorise
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.ideals import has_no_solution
from stepsolve.exact.numbers import Scalar, denominator, numerator, symbols
from stepsolve.exact.polynomials import affine_row, gradient, has_degree, monomials
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.written import written
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Sym

_INNER = symbol(Sym("inner"))


@dataclass(frozen=True, slots=True)
class Equation:
    """It says too that the denominator of its right side is not zero."""

    left: Scalar
    right: Scalar

    @property
    def unknown(self) -> Symbol | None:
        """The unknown to which it gives a value, if it does."""
        alone = (own for own in symbols(self.left) - symbols(self.right) if own.value() == self.left)
        return next((own for own in alone if isinstance(own, Symbol)), None)


def is_never_zero(value: Scalar, known: Known) -> bool:
    return known.is_nonzero(value) or any(known.shows(value, ALLOWED[link]) for link in "<>")


def covers(cases: Sequence[Equation], value: Scalar, known: Known) -> bool:
    factors = (factor for factor, count in factorise(cleared(value))[1] if count > 0)
    return bool(value) and all(_covers_factor(cases, factor, known) for factor in factors)


def _covers_factor(cases: Sequence[Equation], factor: Scalar, known: Known) -> bool:
    if any(_solves_linear(case, factor, known) or _is_multiple(case, factor) for case in cases):
        return True
    with suppress(Undecided):
        if _lists_roots(cases, factor):
            return True
    if is_never_zero(factor, known) or _follows_by_algebra(cases, factor):
        return True
    return any(_is_only_zero(case, factor) for case in cases)


def _is_multiple(case: Equation, factor: Scalar) -> bool:
    return case.right == 0 and any(own == factor and count > 0 for own, count in factorise(case.left)[1])


def _solves_linear(case: Equation, factor: Scalar, known: Known) -> bool:
    """Where ay + c is zero, and a and c are not both zero, a is not; and y = −c/a."""
    if not (unknown := case.unknown) or unknown not in symbols(factor) or not has_degree(1, factor, (unknown,)):
        return False
    slope, rest = affine_row(factor, (unknown,))
    if slope * case.right + rest or symbols(denominator(slope / denominator(case.right))):
        return False
    return any(map(known.is_nonzero, (slope, rest))) or _are_never_both_zero(slope, rest, known)


def _are_never_both_zero(first: Scalar, second: Scalar, known: Known) -> bool:
    return has_no_solution([first, second], []) or is_never_zero(first, known) or is_never_zero(second, known)


def _lists_roots(cases: Sequence[Equation], factor: Scalar) -> bool:
    """The cases give as many distinct zeros as a polynomial in one unknown has real roots."""
    if len(symbols(factor)) != 1 or monomials(factor, tuple(symbols(factor))) is None:
        return False
    (unknown,) = symbols(factor)
    listed: list[Scalar] = []
    for value in (case.right for case in cases if case.unknown is unknown and not symbols(case.right)):
        if is_real(value) and not substitute(factor, {unknown: value}) and all(value - own for own in listed):
            listed.append(value)
    return len(listed) == sum(is_real(root) for root, _ in roots_of(factor, unknown))


def _follows_by_algebra(cases: Sequence[Equation], factor: Scalar) -> bool:
    """A zero of a polynomial that is never negative is a minimum, so its gradient is zero there too."""
    gaps = [numerator(case.left - case.right) for case in cases if not symbols(denominator(case.right))]
    unknowns = tuple(symbols(factor))
    is_least = monomials(factor, unknowns) is not None and is_never_negative(factor)
    return has_no_solution([factor, *(gradient(factor, unknowns) if is_least else ())], gaps)


def _is_only_zero(case: Equation, factor: Scalar) -> bool:
    """As a function of the case's left side, the factor is strictly monotone on an interval, and zero at the right."""
    from stepsolve.exact.bridge import from_sympy, to_sympy

    with suppress(Undecided, Undefined):
        outer = from_sympy(to_sympy(factor).subs(to_sympy(case.left), to_sympy(_INNER.value())))
        if substitute(outer, {_INNER: case.left}) - factor or substitute(outer, {_INNER: case.right}):
            return False
        domain = list(map(fact_of, smooth_domain(written(outer))))
        limits = [(gap, signs) for gap, signs in domain if _INNER in symbols(gap)]
        elsewhere = Known(tuple(fact for fact in domain if fact not in limits))
        is_interval = all(has_degree(1, gap, (_INNER,)) and len(signs) == 1 for gap, signs in limits)
        is_inside = all(elsewhere.signs(substitute(gap, {_INNER: case.right})) <= signs for gap, signs in limits)
        slopes = Known(tuple(domain)).signs(derivative(outer, _INNER))
        if symbols(outer) == {_INNER} and monomials(outer, (_INNER,)):
            slopes -= {0}  # a polynomial's derivative has only so many zeros
        is_defined = not domain_of(written(case.right))
        return is_interval and is_inside and is_defined and slopes in ({1}, {-1})
    return False
