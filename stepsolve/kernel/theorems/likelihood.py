"""Where a likelihood is greatest: the sign of the derivative of its logarithm, through the parameter's range."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, cast

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import ascending, sign
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Generator, Scalar, symbols
from stepsolve.exact.scalars import function, scalar_of
from stepsolve.exact.scalars import power as raised
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.core.citing import Place, checks, require, required
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import without
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Define, System, relation
from stepsolve.model.terms import Apply, Big, Deriv, Sym, Term
from stepsolve.model.theorems import likelihood as said
from stepsolve.questions import likelihood as asked

_EXTREMES = Sym("least"), Sym("greatest")
_SIDES = {"rising": 1, "falling": -1, "flat": 0}


class End(NamedTuple):
    """A bound on the parameter; ``side`` is −1 for a lower one and 1 for an upper."""

    value: Scalar
    side: int
    attained: bool
    moves: bool


def over_sample(goal: asked.Sampled[Any], body: Term) -> Term:
    return Big("sum", Sym("i"), b.ONE, goal.count, body)


def extremes_of(goal: asked.Sampled[Any], at: Place) -> list[Scalar]:
    """The least and the greatest observation; for a sample of any size, a letter for each."""
    if goal.sample is None:
        return list(map(at.scalar, _EXTREMES))
    return [pick(cast(list[Fraction], list(at.matrix(goal.sample)))) for pick in (min, max)]


def _parameter(goal: asked.Estimation, at: Place) -> Generator:
    return symbol(goal.parameter, goal.parameter.key in at.scope.positive)


def _score(goal: asked.Estimation, at: Place) -> Term:
    density = at.scalar(t.substitute(goal.density, {goal.variable: goal.entry}))
    return over_sample(goal, term_of(derivative(density, _parameter(goal, at)) / density, at.scope))


def ends_of(goal: asked.Estimation, at: Place) -> list[End]:
    """A condition that is linear in the observation holds for all of them if it holds for the extremes."""
    theta, x, found = _parameter(goal, at), symbol(goal.entry, goal.entry.key in at.scope.positive), list[End]()
    for left, link, right in relations(System(goal.limits)):
        gap = (at.scalar(left) - at.scalar(right)) * (-1 if link[0] == "<" else 1)
        require(x not in symbols(derivative(gap, x)) and theta not in symbols(derivative(gap, theta)), "linear limits")
        for there in (substitute(gap, {x: extreme}) for extreme in extremes_of(goal, at)):
            if (slope := derivative(there, theta)) != 0 and not symbols(slope):
                found.append(End(theta.value() - there / slope, -sign(slope), 0 in ALLOWED[link], x in symbols(gap)))
    return found


@checks(said.DensityOf)
def _(theorem: said.DensityOf, at: Place) -> None:
    goal: asked.OfDensity[Any] = at.asked(asked.OfDensity)
    require_derivative_of_cdf(goal)
    require(not at.scalar(theorem.density) - at.scalar(goal.density), "the density")


def require_derivative_of_cdf(goal: asked.OfDensity[Any]) -> None:
    cdf = required(goal.cdf, Define, "a distribution function").chain.terms[1]
    require(not derivative(scalar_of(cdf), symbol(goal.variable)) - scalar_of(goal.density), "the derivative")


@checks(said.Observed)
def require_observed(theorem: said.Observed, at: Place) -> None:
    goal: asked.Sampled[Any] = at.asked(asked.Sampled)
    require((theorem.count, theorem.variable) == (goal.count, goal.variable) and goal.sample, "the names")
    sample = at.matrix(cast(Term, goal.sample))
    require(at.matrix(goal.variable) == sample and at.scalar(goal.count) == sample.shape[0], "the sample")


@checks(said.Extremes)
def _(theorem: said.Extremes, at: Place) -> None:
    stated = [at.scalar(theorem.least), at.scalar(theorem.most)]
    require(stated == extremes_of(at.asked(asked.Sampled), at), "the extremes")


@checks(said.Peak)
def require_peak(theorem: said.Peak, at: Place) -> None:
    goal, power = at.asked(asked.Estimation), theorem.power
    general, theta = Evaluator(replace(at.scope, names=without(at.scope.names, goal.count.key))), _parameter(goal, at)
    slope, zero = map(general.scalar, (_score(goal, at), theorem.value))
    moving: Scalar = theta.value()
    require(power == 1 or power > 0 and all(general.known.signs(own) == {1} for own in (zero, moving)), "the root")
    if power < 1:
        moving = symbol(Sym("root"), positive=True).value()
        slope = substitute(slope, {theta: raised(moving, 1 / power)})
    require(general.known.signs(slope / (zero - raised(moving, max(power, ONE)))) == {1}, "the derivative's sign")


@checks(said.Trend)
def require_trend(theorem: said.Trend, at: Place) -> None:
    goal = at.asked(asked.Estimation)
    require(theorem.parameter == goal.parameter, "the parameter")
    score, ends = at.scalar(_score(goal, at)), ends_of(goal, at)
    if goal.sample is None:
        _require_stopped_by_support(theorem, score, ends, at)
        return
    require_observed(said.Observed(goal.count, goal.variable), at)
    theta, best = _parameter(goal, at).value(), at.scalar(theorem.best) if theorem.best else None

    def signs(*also: End) -> frozenset[int]:
        return Known(tuple((end.value - theta, frozenset([end.side])) for end in (*ends, *also))).signs(score)

    def nearest(side: int) -> End | None:
        own = (end for end in ends if end.side == side)
        return min(own, key=lambda end: (ascending(end.value * side), end.attained), default=None)

    if theorem.course == "turning":
        require(best is not None and all(sign(end.side * (end.value - best)) > 0 for end in ends), "the range")
        require(all(signs(End(cast(Scalar, best), side, True, False)) == {side} for side in (1, -1)), "the signs")
        return
    side = _SIDES[theorem.course]
    require(signs() == {side}, "the sign of the derivative")
    first, last = nearest(side or -1), nearest(1)
    require(best == (first.value if first and first.attained else None), "the end of the range")
    require(theorem.by_support == bool(side and first and first.attained and first.moves), "what ends the range")
    require((theorem.last and at.scalar(theorem.last)) == (None if side else last and last.value), "the other end")


def _require_stopped_by_support(theorem: said.Trend, score: Scalar, ends: list[End], at: Place) -> None:
    """For any sample, the tightest of the bounds. The Answer has a proviso for those that are not attained."""
    require(theorem.course in _SIDES and theorem.best and not theorem.last, "an end of the range")
    goal, side = at.asked(asked.Estimation), _SIDES[theorem.course]
    require(at.known.signs(score) == {side} and theorem.by_support == bool(side), "the sign of the derivative")
    least, greatest = extremes_of(goal, at)

    def is_past(end: Scalar, other: Scalar) -> bool:
        return isinstance(ratio := (end - other) * (side or -1) / (greatest - least), Fraction) and ratio > 0

    own = {end.value for end in ends if end.side == (side or -1) and end.attained}
    require(any(end.moves and end.value in own for end in ends), "an end that the support sets")
    tight = [end for end in own if not any(is_past(end, other) for other in own)]
    expected = tight[0] if len(tight) == 1 else function("min" if side > 0 else "max", tight)
    require(with_extremes(cast(Term, theorem.best), goal, at) == expected, "the end of the range")


def with_extremes(term: Term, goal: asked.Sampled[Any], at: Place) -> Scalar:
    """The value, with min xᵢ and max xᵢ as the letters that ``extremes_of`` gives them."""
    return at.scalar(t.substitute(term, dict(zip(goal.extremes, _EXTREMES, strict=True))))


def _logarithm(goal: asked.Sampled[Any]) -> Term:
    return b.call("ln", Big("prod", Sym("i"), b.ONE, goal.count, Apply(asked.F, (goal.entry,))))


@checks(said.LeastAtMean)
def _(theorem: said.LeastAtMean, at: Place) -> None:
    goal = at.asked(asked.NormalEstimation)
    squares, about_mean = (over_sample(goal, b.power(b.sub(goal.entry, own), 2)) for own in (asked.MU, theorem.mean))
    split = b.add(about_mean, b.mul(goal.count, b.power(b.sub(theorem.mean, asked.MU), 2)))
    at.require_claim(relation(squares, "=", split), "the split of the sum of squares")


@checks(said.VarianceTurns)
def _(theorem: said.VarianceTurns, at: Place) -> None:
    goal = at.asked(asked.NormalEstimation)
    slope, gap = at.scalar(Deriv(_logarithm(goal), (asked.VARIANCE,))), at.scalar(b.sub(theorem.spread, asked.VARIANCE))
    require(asked.SIGMA not in t.names_in(theorem.spread) and at.known.signs(slope / gap) == {1}, "the sign")


@checks(said.Covering)
def _(theorem: said.Covering, at: Place) -> None:
    require([theorem.least, theorem.greatest] == at.asked(asked.UniformEstimation).extremes, "the extremes")


@checks(said.Shortest)
def _(theorem: said.Shortest, at: Place) -> None:
    logarithm = _logarithm(at.asked(asked.UniformEstimation))
    at.require_claim(relation(Deriv(logarithm, (asked.LOW,)), ">", 0), "the derivative by a")
    at.require_claim(relation(Deriv(logarithm, (asked.HIGH,)), "<", 0), "the derivative by b")
