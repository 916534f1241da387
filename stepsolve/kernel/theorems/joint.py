"""Where a likelihood, perhaps times a prior, is greatest in one parameter, whatever the others are.

Each check starts from the problem's own conditions, and so takes nothing from what the working has supposed.
"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import cast

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import ascending, sign
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Generator, Scalar, symbols
from stepsolve.exact.scalars import function
from stepsolve.exact.scalars import power as raised
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.claims import assume, define, relations
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.theorems.likelihood import End, extremes_of, over_sample, with_extremes
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, System
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.model.theorems import joint as said
from stepsolve.questions.joint import JointEstimation

_SIDES = {"rising": 1, "falling": -1}


def in_range(goal: JointEstimation, provided: Iterable[Chain] = ()) -> Place:
    """Any sample, and any values of the parameters inside their range."""
    conditions = System((*goal.conditions, *goal.inferred, *provided))
    scope = Scope(counts=frozenset([goal.count.key]), assumptions=tuple(relations(System(tuple(goal.domain())))))
    return Place(goal, assume(relations(conditions), scope))


def with_sample(goal: JointEstimation, at: Place) -> Place:
    sample = cast(Term, goal.sample)
    scope = define(goal.count, b.term(at.matrix(sample).shape[0]), at.scope)
    return Place(goal, define(goal.variable, sample, scope))


def letter(name: Sym, at: Place) -> Generator:
    return symbol(name, name.key in at.scope.positive)


def _at_entry(goal: JointEstimation) -> Term:
    return t.substitute(goal.density, {goal.variable: goal.entry})


def _score(goal: JointEstimation, name: Sym) -> Term:
    """The derivative of the logarithm of the likelihood times the prior."""
    at = in_range(goal)
    require(name in goal.names, "a parameter")
    values = map(at.scalar, (_at_entry(goal), goal.prior_density))
    of_one, of_prior = (term_of(derivative(own, letter(name, at)) / own, at.scope) for own in values)
    return b.add(over_sample(goal, of_one), of_prior)


def _keeps_sign(value: Scalar, side: int, known: Known) -> bool:
    """With no pole either, across which the function could jump."""
    return known.signs(value) == {side} and known.is_defined(value)


def gaps_of(goal: JointEstimation, at: Place) -> list[tuple[Scalar, bool]]:
    """What each of the limits says is positive, and whether it may be zero."""
    limits = relations(System(goal.limits))
    return [
        ((at.scalar(u) - at.scalar(v)) * (-1 if link[0] == "<" else 1), 0 in ALLOWED[link]) for u, link, v in limits
    ]


def ends_of(goal: JointEstimation, name: Sym, at: Place) -> list[End]:
    """The bounds that involve no other parameter. Each is linear, so the extreme observations set it."""
    theta, x, found = letter(name, at), letter(goal.entry, at), list[End]()
    parameters = {letter(own, at) for own in goal.names}
    for gap, attained in gaps_of(goal, at):
        if symbols(gap) & parameters == {theta}:
            slope = derivative(gap, theta)
            require(not symbols(slope, derivative(gap, x)), "linear limits")
            bounds = (theta.value() - substitute(gap, {x: extreme}) / slope for extreme in extremes_of(goal, at))
            found += [End(bound, -sign(slope), attained, x in symbols(gap)) for bound in bounds]
    return found


def tightest(ends: Iterable[End], side: int, goal: JointEstimation, at: Place) -> list[Scalar]:
    """The bounds on one side, without those that are plainly past another."""
    least, greatest = extremes_of(goal, at)
    unit = 1 if goal.sample else greatest - least

    def is_past(end: Scalar, other: Scalar) -> bool:
        return not symbols(ratio := (end - other) * side / unit) and sign(ratio) > 0

    own = list(dict.fromkeys(end.value for end in ends if end.side == side))
    return [end for end in own if not any(is_past(end, other) for other in own)]


@checks(said.Crest)
def require_crest(theorem: said.Crest, at: Place) -> None:
    goal, power = at.asked(JointEstimation), theorem.power
    used = names_in(theorem.value, *(side for own in theorem.provided for side in own.terms))
    require(set(used) & set(goal.names) <= set(theorem.settled) - {theorem.parameter}, "only settled parameters")
    at = in_range(goal, theorem.provided)
    theta, slope = at.scalar(theorem.parameter), at.scalar(_score(goal, theorem.parameter))
    require(power == 1 or power > 0 and at.known.signs(theta) == {1}, "a power that rises")
    factor = at.scalar(theorem.factor)
    require(not slope - factor * (at.scalar(theorem.value) - raised(theta, power)), "the derivative")
    require(_keeps_sign(factor, 1, at.known), "a positive factor")


@checks(said.Edge)
def require_edge(theorem: said.Edge, at: Place) -> None:
    goal, side = replace(at.asked(JointEstimation), sample=None), _SIDES[theorem.course]
    at = in_range(goal)
    require(_keeps_sign(at.scalar(_score(goal, theorem.parameter)), side, at.known), "the sign of the derivative")
    ends = [end for end in ends_of(goal, theorem.parameter, at) if end.attained]
    require(any(end.moves and end.side == side for end in ends), "an end that the support sets")
    tight = tightest(ends, side, goal, at)
    expected = tight[0] if len(tight) == 1 else function("min" if side > 0 else "max", tight)
    require(with_extremes(theorem.value, goal, at) == expected, "the end of the range")


@checks(said.AtMedian)
def require_median(theorem: said.AtMedian, at: Place) -> None:
    goal, name = at.asked(JointEstimation), theorem.parameter
    at, distance = in_range(goal), b.call("abs", b.sub(goal.entry, name))
    require(name in goal.names and theorem.distances == over_sample(goal, distance), "the sum of the distances")
    require({name, goal.entry, goal.count}.isdisjoint(names_in(theorem.weight)), "a constant weight")
    require(at.known.signs(at.scalar(theorem.weight)) == {1}, "a positive weight")
    rest = at.scalar(b.mul(_at_entry(goal), b.call("exp", b.mul(theorem.weight, distance))))
    others = [factor for factor, _ in factorise(rest)[1]]
    require(letter(name, at) not in symbols(*others, at.scalar(goal.prior_density)), "no other part with the parameter")


def medians(goal: JointEstimation, at: Place) -> list[Scalar]:
    """The least and the greatest value that has at most half of the sample on each side."""
    require(goal.sample, "a sample")
    ordered = sorted(cast(list[Fraction], list(at.matrix(cast(Term, goal.sample)))))
    return [ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]]


@checks(said.Middle)
def _(theorem: said.Middle, at: Place) -> None:
    require([at.scalar(theorem.low), at.scalar(theorem.high)] == medians(at.asked(JointEstimation), at), "the medians")


@checks(said.AtData)
def require_course(theorem: said.AtData, at: Place) -> None:
    goal, name = at.asked(JointEstimation), theorem.parameter
    require(goal.sample and name not in dict(theorem.settled), "a sample, and a parameter that is not settled")
    general = in_range(goal)
    at = with_sample(goal, general)
    score = at.scalar(t.substitute(_score(goal, name), dict(theorem.settled)))
    theta, ends = letter(name, at), ends_of(goal, name, general)
    inside = general.known.given(*((end.value - theta.value(), frozenset([end.side])) for end in ends))
    best = at.scalar(theorem.value) if theorem.value else None
    require(not symbols(*(end.value for end in ends), *([] if best is None else [best])), "numbers for the ends")
    if theorem.course == "turning":
        require(best is not None and all(sign(end.side * (end.value - best)) > 0 for end in ends), "the range")
        for side in (1, -1):
            beside = inside.given((cast(Scalar, best) - theta.value(), frozenset([side])))
            require(_keeps_sign(score, side, beside), "the signs of the derivative")
        return
    side = _SIDES[theorem.course]
    require(_keeps_sign(score, side, inside), "the sign of the derivative")
    ahead = (end for end in ends if end.side == side)
    first = min(ahead, key=lambda end: (ascending(end.value * side), end.attained), default=None)
    require(best == (first.value if first and first.attained else None), "the end of the range")
    if best is not None:
        poles = (factor for factor, count in factorise(score)[1] if count < 0)
        require(all(substitute(pole, {theta: best}) for pole in poles), "a finite value at the end")
