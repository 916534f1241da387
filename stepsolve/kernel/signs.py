"""The signs that a value with symbols can take under a scope's assumptions."""

import itertools
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from stepsolve.exact.calculus import beyond, derivative, substitute
from stepsolve.exact.decide import ascending, conjugate, discs, evident_sign, is_real, sign
from stepsolve.exact.generators import IMAGINARY, Symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, denominator, generators, numerator, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.kernel.evaluate import Evaluator
from stepsolve.kernel.scope import Scope
from stepsolve.messages.errors import Undecided, Undefined

ALLOWED: dict[str, frozenset[int]] = {
    "=": frozenset([0]),
    "!=": frozenset([-1, 1]),
    "<": frozenset([-1]),
    "<=": frozenset([-1, 0]),
    ">": frozenset([1]),
    ">=": frozenset([0, 1]),
}
ANY = frozenset((-1, 0, 1))
Fact = tuple[Scalar, frozenset[int]]


def facts(scope: Scope) -> list[Fact]:
    """The scalar assumptions, each as a value and the signs that it may have."""
    found: list[Fact] = []
    for left, relation, right in scope.assumptions:
        with suppress(Undecided, Undefined):
            if relation in ALLOWED:
                evaluator = Evaluator(scope)
                found.append((evaluator.scalar(left) - evaluator.scalar(right), ALLOWED[relation]))
    return found


def is_nonzero(value: Scalar, scope: Scope, also: Iterable[Fact] = ()) -> bool:
    """Whether the value is shown to be nonzero wherever the assumptions hold."""
    if not symbols(value):
        return bool(value)
    return 0 not in possible_signs(numerator(value), scope, also)


def is_zero(value: Scalar, scope: Scope) -> bool:
    return not value or possible_signs(value, scope) == {0}


def is_defined(value: Scalar, scope: Scope) -> bool:
    return is_nonzero(denominator(value), scope)


def possible_signs(value: Scalar, scope: Scope, also: Iterable[Fact] = ()) -> frozenset[int]:
    """A superset of the signs that the value takes where it is defined; exact for one symbol."""
    known = [*facts(scope), *also] if symbols(value) else []
    if len(whole := _signs(value, known, scope)) <= 1 or not symbols(value):
        return whole
    from stepsolve.exact.factoring import factorise

    constant, factors = factorise(value)
    result = frozenset([sign(constant)])
    for factor, count in factors:
        own = _signs(factor, known, scope) - ({0} if count < 0 else set())
        result = frozenset(a * b ** abs(count) for a in result for b in own)
    return result & whole


def _signs(value: Scalar, known: list[Fact], scope: Scope) -> frozenset[int]:
    free = symbols(value)
    if not free:
        return frozenset([sign(value)]) if is_real(value) else ALLOWED["!="]
    if not is_real(value):
        re, im = value + conjugate(value), (value - conjugate(value)) * IMAGINARY.value()
        return ANY if 0 in _signs(re * re + im * im, known, scope) else ALLOWED["!="]
    result = ANY
    if (side := evident_sign(value, weak=True)) is not None:
        result = frozenset([side] if evident_sign(value) else [side, 0])
    if any(isinstance(each, Symbol) and each.name.key in scope.counts and each.value() == value for each in free):
        return frozenset([1])
    for fact, allowed in known:
        if fact == 0 or not symbols(fact) >= free:
            continue
        if not symbols(ratio := fact / value) and is_real(ratio):
            result &= {each * sign(ratio) for each in allowed}
        elif 0 not in allowed and generators(value) == free and not symbols(denominator(numerator(fact) / value)):
            result -= {0}  # a factor of what is not zero
    if len(free) > 1 and len(result) > 1 and (side := _sign_within_bounds(value, known)):
        result &= {side}
    own = [(fact, allowed) for fact, allowed in known if symbols(fact) == free]
    if len(free) == 1 and (len(result) > 1 or result and len(own) > 1):
        (unknown,) = free
        with suppress(Undecided):
            points = sample_points([value, *(fact for fact, _ in own)], unknown)
            inside = [at for at in points if all(sign_at(fact, unknown, at) in allowed for fact, allowed in own)]
            result &= {sign_at(value, unknown, at) for at in inside}
    return result


def _sign_within_bounds(value: Scalar, known: list[Fact]) -> int | None:
    """The sign, if it is plain once each symbol is written as its bound plus or minus something positive."""
    bounds: dict[Generator, tuple[Scalar, int]] = {}
    for fact, allowed in known:
        if allowed in ({1}, {-1}) and len(symbols(fact)) == 1 and symbols(fact) <= symbols(value) & generators(value):
            (unknown,) = symbols(fact)
            if isinstance(slope := derivative(fact, unknown), Fraction) and slope:
                bounds.setdefault(unknown, (unknown.value() - fact / slope, sign(slope) * min(allowed)))
    polynomial = generators(value) == symbols(value) and not symbols(denominator(value))
    return evident_sign(beyond(value, bounds)) if bounds and polynomial else None


def sign_at(value: Scalar, unknown: Generator, at: Scalar) -> int | None:
    try:
        return sign(substitute(value, {unknown: at}))
    except Undefined:
        return None


def sample_points(values: list[Scalar], unknown: Generator) -> list[Scalar]:
    """Every real zero and pole of these rational functions of one symbol, and a point in each gap."""
    if any(each.symbols and each is not unknown for value in values for each in generators(value)):
        raise Undecided("value.not-polynomial")
    polynomials = [part(value) for value in values for part in (numerator, denominator)]
    marks = {each for polynomial in polynomials for each, _ in roots_of(polynomial, unknown) if is_real(each)}
    ordered = sorted(marks | {ZERO}, key=ascending)
    gaps = itertools.pairwise([ordered[0] - 2, *ordered, ordered[-1] + 2])
    return [*ordered, *(_between(low, high) for low, high in gaps if sign(high - low))]


def _between(low: Scalar, high: Scalar) -> Scalar:
    middle = (low + high) / 2
    if isinstance(middle, Fraction):
        return middle
    near = (Fraction(ball.re, 1 << ball.bits) for ball in discs(middle))
    return next((each for each in near if sign(each - low) > 0 < sign(high - each)), middle)
