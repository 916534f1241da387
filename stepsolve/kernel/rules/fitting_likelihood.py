"""Estimates of maximum likelihood. ``sample`` is None for a sample of any size."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, cast

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import ascending, sign
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, symbols
from stepsolve.exact.scalars import function
from stepsolve.exact.scalars import power as raised
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED, Fact, Known
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope, without
from stepsolve.kernel.rules import require
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import System
from stepsolve.model.steps import Formula
from stepsolve.model.terms import Big, Sym, Term

_I, _EXTREMES = Sym("i"), (Sym("least"), Sym("greatest"))
End = tuple[
    Scalar, int, bool
]  # a bound on the parameter, −1 for a lower and 1 for an upper, and whether it is attained


def normal(scope: Scope, sample: Mat | None, estimates: Mapping[str, Any]) -> None:
    """The estimates are the mean and the mean squared deviation. If that is zero, the likelihood has no maximum."""
    if sample is None:
        value, n = Evaluator(scope).scalar, Sym("n")
        mean, square = (value(b.frac(Big("sum", _I, b.ONE, n, b.power(b.sym("x", "i"), k)), n)) for k in (1, 2))
    else:
        sums = sample.T @ Mat.beside((sample.map(lambda _: ONE), sample))
        mean, square = (each / sample.shape[0] for each in sums)
    variance = square - mean * mean
    require(estimates == {"mu": mean, "sigma2": None if variance == 0 else variance}, "the mean and the variance")


def uniform(scope: Scope, sample: Mat | None, estimates: Mapping[str, Any]) -> None:
    """The estimates are the least and the greatest observation. If they are equal, the likelihood has no maximum."""
    ends: list[Any] = list(map(Formula, _extreme_terms(b.sym("x", "i")))) if sample is None else _extremes(sample)
    require(estimates == dict(zip("ab", [None, None] if ends[0] == ends[1] else ends, strict=True)), "the ends")


def _extreme_terms(entry: Sym) -> list[Term]:
    return [b.call(each, _I, entry) for each in ("minover", "maxover")]


def _extremes(sample: Mat) -> list[Scalar]:
    return [pick(cast(list[Fraction], list(sample))) for pick in (min, max)]


def likeliest(
    scope: Scope,
    density: Term,
    entry: Sym,
    parameter: Sym,
    count: Sym,
    limits: System,
    sample: Mat | None,
    estimates: Mapping[str, Any],
    peak: Term | None = None,
    power: Fraction = ONE,
) -> None:
    """The likelihood is greatest at θ̂ if the derivative of its logarithm is positive before θ̂ and negative after.

    That is so if the derivative is a positive multiple of ``peak`` − θ^``power``. If the derivative keeps one sign,
    the maximum is at the end of the range that it points to, and there is none unless that end is attained.
    """
    (estimate,), value = estimates.values(), Evaluator(scope).scalar
    theta, f = symbol(parameter, parameter.key in scope.positive), value(density)
    score = Big("sum", _I, b.ONE, count, term_of(derivative(f, theta) / f, scope))
    require(sample is None or Evaluator(scope)(Sym(entry.name)) == sample and value(count) == sample.shape[0], "data")
    extremes = _extremes(sample) if sample else list(map(value, _EXTREMES))
    ends = _ends(scope, limits, entry, theta, extremes)
    if peak is not None:
        _has_peak(scope, score, count, peak, theta, power)
        require(estimate is not None and not estimate - raised(value(peak), 1 / power), "the zero of the derivative")
        require(
            all(Known().signs(gap) <= signs for gap, signs in Evaluator(scope).known.facts if not symbols(gap)),
            "provisos",
        )
        gaps = (side * (end - estimate) for end, side, _ in ends)
        require(all(sign(each) > 0 for each in gaps if sample and not symbols(each)), "the range")
    elif sample:
        _by_signs(value(score), theta, ends, estimate)
    else:
        named = dict(zip(_extreme_terms(entry), _EXTREMES, strict=True))
        (side,) = Evaluator(scope).known.signs(value(score))
        gap = extremes[1] - extremes[0]
        own = {
            end for end, where, attained in ends if where == (side or -1) and attained and symbols(end) & symbols(gap)
        }
        tight = [end for end in own if not any(_is_past(end, other, side or -1, gap) for other in own)]
        expected = tight[0] if len(tight) == 1 else function("min" if side > 0 else "max", tight)
        require(value(t.substitute(estimate.shown, dict(named))) == expected, "the end of the range")


def _is_past(end: Scalar, other: Scalar, side: int, spread: Scalar) -> bool:
    return isinstance(ratio := (end - other) * side / spread, Fraction) and ratio > 0


def _has_peak(scope: Scope, score: Term, count: Sym, peak: Term, theta: Generator, power: Fraction) -> None:
    general = replace(scope, names=without(scope.names, count.key))
    slope, zero = map(Evaluator(general).scalar, (score, peak))
    moving: Scalar = theta.value()
    if power != 1:
        require(all(Evaluator(general).known.signs(each) == {1} for each in (zero, moving)), "the root")
    if power < 1:
        moving = symbol(Sym("root"), positive=True).value()
        slope = substitute(slope, {theta: raised(moving, 1 / power)})
    require(
        Evaluator(general).known.signs(slope / (zero - raised(moving, max(power, ONE)))) == {1}, "the derivative's sign"
    )


def _ends(scope: Scope, limits: System, entry: Sym, theta: Generator, extremes: list[Scalar]) -> list[End]:
    """A condition that is linear in the observation holds for all of them if it holds for the extremes."""
    value, x, found = Evaluator(scope).scalar, symbol(entry, entry.key in scope.positive), list[End]()
    for left, relation, right in relations(limits):
        gap = (value(left) - value(right)) * (-1 if relation[0] == "<" else 1)
        require(x not in symbols(derivative(gap, x)) and theta not in symbols(derivative(gap, theta)), "linear limits")
        for each in (substitute(gap, {x: extreme}) for extreme in extremes):
            if (slope := derivative(each, theta)) != 0 and not symbols(slope):
                found.append((theta.value() - each / slope, -sign(slope), 0 in ALLOWED[relation]))
    return found


def _by_signs(score: Scalar, theta: Generator, ends: list[End], estimate: Scalar | None) -> None:
    def signs(*also: tuple[Scalar, int, bool]) -> frozenset[int]:
        known: list[Fact] = [(end - theta.value(), frozenset([side])) for end, side, _ in (*ends, *also)]
        return Known(tuple(known)).signs(score)

    if len(whole := signs()) > 1:
        require(estimate is not None, "an estimate")
        at = estimate or ZERO
        require(all(signs((at, side, True)) == {side} for side in (1, -1)), "the sign of the derivative")
        return
    side = min(whole) or -1
    first = min((each for each in ends if each[1] == side), key=lambda e: (ascending(e[0] * side), e[2]), default=None)
    require(estimate == (first[0] if first and first[2] else None), "the end of the range")
