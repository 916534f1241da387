"""The optimum of a function of one free variable, with kinks or with parameters of stated signs."""

from itertools import pairwise

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import has_kink
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Generator, Scalar
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.piecewise import require_least_when, require_monotone, require_separable
from stepsolve.model.claims import relation
from stepsolve.model.theorems.piecewise import LeastWhen, Separable
from stepsolve.questions.piecewise import PiecewiseOptimum, Threshold, TurningPoint


@checks(PiecewiseOptimum)
def _(goal: PiecewiseOptimum, answer: TurningPoint, at: Place) -> None:
    """The closed pieces cover the line, and the objective gets strictly better on each towards the point."""
    pieces, program = answer.pieces, goal.program
    for piece in pieces:
        require_monotone(piece, at)
    require(pieces and pieces[0].low is None and pieces[-1].high is None, "the whole line")
    require(all(p.high is not None and p.high == q.low for p, q in pairwise(pieces)), "pieces that meet")
    turns = [q for p, q in pairwise(pieces) if p.rises != q.rises]
    require(len(turns) == 1 and pieces[0].rises == program.maximize, "one turn")
    require(len(answer.point) == len(program.variables) and turns[0].low == answer.point[0], "the point")
    point: dict[Generator, Scalar] = {
        symbol(name): scalar_of(own) for name, own in zip(program.variables, answer.point, strict=True)
    }
    gaps = [fact_of(each)[0] for each in program.constraints]
    require(not any(substitute(gap, point) for gap in gaps), "feasibility")
    require(not substitute(scalar_of(turns[0].formula), point) - scalar_of(answer.value), "the value")
    require(bool(answer.multiplier) == (bool(gaps) and not has_kink(program.objective)), "a multiplier")
    if answer.multiplier:
        objective = scalar_of(program.objective) * (-1 if program.maximize else 1)
        lagrangian = objective + scalar_of(answer.multiplier[1]) * gaps[0]
        require(not any(substitute(derivative(lagrangian, x), point) for x in point), "stationarity")


@checks(Threshold)
def _(goal: Threshold, answer: tuple[LeastWhen, ...], at: Place) -> None:
    """The conditions run through the values of one parameter from below, and each starts where the last one ends."""
    for case in answer:
        require_least_when(case, at)
    first, *middle, last = (case.when for case in answer)
    parameter, end = first.terms
    require(is_open := first.links[0].sign == "<", "a start")
    for when in middle:
        signs = ["<=", "<="] if is_open else ["<", "<"]
        require(when.terms[:2] == (end, parameter) and [link.sign for link in when.links] == signs, "no gap")
        end, is_open = when.terms[2], not is_open
    require(not is_open and last == relation(parameter, ">", end), "an end")
    if goal.whole:
        require_separable(Separable(relation(goal.name, "=", goal.program.objective)), at)
