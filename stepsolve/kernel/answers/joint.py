"""Estimates of several parameters, of a median, or under a prior."""

from typing import cast

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import is_real, sign
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.kernel.core.citing import Place, check_of, checks, require
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.theorems import joint as stages
from stepsolve.kernel.theorems.likelihood import extremes_of, require_derivative_of_cdf, require_observed
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import System
from stepsolve.model.terms import Term
from stepsolve.model.theorems.joint import AtData, AtMedian, Crest, Edge
from stepsolve.model.theorems.likelihood import Observed
from stepsolve.questions.joint import Estimates, Found, JointEstimation


@checks(JointEstimation)
def _(goal: JointEstimation, answer: Estimates, at: Place) -> None:
    """The range is a product of intervals. From any point of it, move each parameter in turn to its estimate: no move
    lowers the function. If some parameter can always be moved to a higher value of it, there is no maximum."""
    if goal.cdf:
        require_derivative_of_cdf(goal)
    if goal.sample:
        require_observed(Observed(goal.count, goal.variable), at)
    _require_box(goal)
    settled: dict[Term, Term] = {}
    for found in answer:
        reason, name = found.reason, found.reason.parameter
        check_of(type(reason))(reason, at)
        require(name not in settled, "each parameter once")
        require(not isinstance(reason, Crest) or set(reason.settled) <= set(settled), "the order of the parameters")
        require(not isinstance(reason, AtData) or dict(reason.settled) == settled, "the values that are put in")
        if found.line is None:
            require(isinstance(reason, AtData) and not reason.value and found is answer[-1], "no maximum")
            require(not found.ties, "no other estimates")
            return
        require(found.line.terms[0] == b.hat(name) and found.line.is_worked_out, "the name and the value")
        if goal.sample:
            _require_value(goal, found, settled)
        else:
            require(found.line.terms[1:] == (goal.general(reason),) and not found.ties, "the estimate")
        settled[name] = goal.put_in(found.line.exact_end, settled)
    require(set(settled) == set(goal.names), "every parameter")


def _require_box(goal: JointEstimation) -> None:
    """A limit on several parameters follows from their own bounds, unless the observations are all the same."""
    at = stages.in_range(goal)
    least, greatest = extremes_of(goal, at)
    for gap, _ in stages.gaps_of(goal, at):
        names = [name for name in goal.names if stages.letter(name, at) in symbols(gap)]
        for name in names if len(names) > 1 else ():
            slope = derivative(gap, stages.letter(name, at))
            require(not symbols(slope), "linear limits")
            worst = stages.tightest(stages.ends_of(goal, name, at), -sign(slope), goal, at)
            require(worst, "a range that is a product of intervals")
            gap = substitute(gap, {stages.letter(name, at): worst[0]})
        if len(names) > 1:
            margin = gap if goal.sample else gap / (greatest - least)
            require(not symbols(margin) and sign(margin) > 0, "a range that is a product of intervals")


def _require_value(goal: JointEstimation, found: Found, settled: dict[Term, Term]) -> None:
    """The value is the one that the reason gives for this sample, and it lies in the range."""
    assert found.line
    reason, general = found.reason, stages.in_range(goal)
    at = stages.with_sample(goal, general)
    value, ties = at.scalar(goal.put_in(found.line.exact_end, settled)), [at.scalar(end) for end in found.ties or ()]
    if isinstance(reason, AtMedian):
        low, high = stages.medians(goal, at)
        require(value == (low + high) / 2 and ties == ([] if low == high else [low, high]), "the medians")
    else:
        require(not ties and not value - _best(goal, reason, settled, at) and is_real(value), "the estimate")
    for end in stages.ends_of(goal, reason.parameter, general):
        may_touch = end.attained and not isinstance(reason, Crest)
        margins = [end.side * (end.value - point) for point in (value, *ties)]
        require(all(general.known.signs(own) <= ({0, 1} if may_touch else {1}) for own in margins), "the range")


def _best(goal: JointEstimation, reason: Crest | Edge | AtData, settled: dict[Term, Term], at: Place) -> Scalar:
    formula = goal.general(reason)
    require(formula, "a maximum")
    if isinstance(reason, Crest):
        known = stages.in_range(goal).known
        for left, link, right in relations(System(reason.provided)):
            gap = at.scalar(t.substitute(b.sub(left, right), settled))
            require(link in ("<", ">") and known.signs(gap) == {1 if link == ">" else -1}, "the provisos")
    values = {own: term_of(value, at.scope) for own, value in zip(goal.extremes, extremes_of(goal, at), strict=True)}
    return at.scalar(t.substitute(goal.put_in(cast(Term, formula), settled), values))
