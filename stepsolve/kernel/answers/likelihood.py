"""Estimates of maximum likelihood."""

from typing import Any

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.exact.scalars import power as raised
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import Known
from stepsolve.kernel.certificates.conditions import holds_at
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems import likelihood as course
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Term, names_in
from stepsolve.model.theorems.likelihood import Observed, Peak
from stepsolve.questions import likelihood as asked

_POWER_OF_MEAN = {"bernoulli": 1, "poisson": 1, "exponential": -1, "geometric": -1}


def _stated(line: Chain | None, name: Term, goal: asked.Sampled[Any], at: Place) -> Scalar | None:
    if line is None:
        return None
    require(line.terms[0] == name and line.is_worked_out, "the name and the value of the estimate")
    return course.with_extremes(line.exact_end, goal, at)


def _moments(goal: asked.Sampled[Any], at: Place) -> list[Scalar]:
    """The mean of the observations, and of their squares."""
    if goal.sample is None:
        return [at.scalar(b.frac(course.over_sample(goal, b.power(goal.entry, k)), goal.count)) for k in (1, 2)]
    sample = at.matrix(goal.sample)
    return [total / sample.shape[0] for total in sample.T @ Mat.beside((sample.map(lambda _: ONE), sample))]


@checks(asked.Estimation)
def _(goal: asked.Estimation, answer: asked.Estimate, at: Place) -> None:
    """The likelihood is greatest at θ̂ if the derivative of its logarithm is positive before θ̂ and negative after.

    If the derivative keeps one sign, the maximum is at the end of the range that it points to, if that is attained.
    """
    estimate, reason = _stated(answer.line, b.hat(goal.parameter), goal, at), answer.reason
    if goal.cdf:
        course.require_derivative_of_cdf(goal)
    if goal.sample:
        _require_provisos(goal, goal.sample, answer.provided, at)
    if not isinstance(reason, Peak):
        course.require_trend(reason, at)
        require(estimate == (reason.best and course.with_extremes(reason.best, goal, at)), "the estimate")
        return
    course.require_peak(reason, at)
    zero = raised(at.scalar(reason.value), 1 / reason.power)
    require(estimate is not None and not estimate - zero, "the zero of the derivative")
    if goal.sample:
        gaps = (end.side * (end.value - zero) for end in course.ends_of(goal, at))
        require(all(sign(gap) > 0 for gap in gaps if not symbols(gap)), "the range")
    elif goal.family:  # what the Answer says of the ends of the range holds for this formula
        require(not zero - _moments(goal, at)[0] ** _POWER_OF_MEAN[goal.family], "the estimate of the family")


def _require_provisos(goal: asked.Estimation, sample: Term, provided: tuple[Chain, ...], at: Place) -> None:
    """What was supposed of any sample is so of this one."""
    course.require_observed(Observed(goal.count, goal.variable), at)
    require(all(Known().signs(gap) <= signs for gap, signs in at.known.facts if not symbols(gap)), "the provisos")
    of_each = [own for own in provided if names_in(*own.terms) == [goal.entry]]
    values = set(at.matrix(sample)) if of_each else ()
    require(all(holds_at(of_each, {goal.entry: value}) for value in values), "the provisos at each observation")


@checks(asked.NormalEstimation)
def _(goal: asked.NormalEstimation, answer: asked.Pair, at: Place) -> None:
    """The estimates are the mean and the mean squared deviation. If that is zero, the likelihood has no maximum."""
    mean, square = _moments(goal, at)
    variance = square - mean * mean
    require(_stated(answer[0], b.hat(asked.MU), goal, at) == mean, "the mean")
    require(
        _stated(answer[1], b.power(b.hat(asked.SIGMA), 2), goal, at) == (None if variance == 0 else variance),
        "the variance",
    )
    require(not answer[1] or len(answer[1].links) == 1, "one term for the variance")


@checks(asked.UniformEstimation)
def _(goal: asked.UniformEstimation, answer: asked.Pair, at: Place) -> None:
    """The estimates are the least and the greatest observation. If they are equal, the likelihood has no maximum."""
    least, greatest = course.extremes_of(goal, at)
    stated = [_stated(line, b.hat(name), goal, at) for line, name in zip(answer, (asked.LOW, asked.HIGH), strict=True)]
    require(stated == ([None, None] if least == greatest else [least, greatest]), "the ends")
