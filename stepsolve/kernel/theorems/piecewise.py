"""A function of one free variable that is quadratic between its kinks."""

from itertools import combinations

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Generator, Scalar, symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, POSITIVE, Known
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.kernel.core.citing import Place, Refuted, checks, require
from stepsolve.model.terms import Call, Neg, Term, rebuild
from stepsolve.model.theorems import piecewise as said
from stepsolve.questions.piecewise import PiecewiseOptimum


def known_of(goal: PiecewiseOptimum) -> Known:
    return Known(tuple(map(fact_of, goal.bounds)))


def solved_by(theorem: said.Eliminated | None, goal: PiecewiseOptimum) -> dict[Generator, Scalar]:
    """The feasible set, as a line on which the first variable is free and the objective is defined."""
    program, known = goal.program, known_of(goal)
    require(len(program.variables) - 1 == len(program.constraints) == (theorem is not None), "one free variable")
    conditions = domain_of(program.objective, *(side for each in program.constraints for side in each.terms))
    require(all(known.shows(*fact_of(each)) for each in conditions), "the domain")
    if theorem is None:
        return {}
    (gap, signs), unknowns = fact_of(program.constraints[0]), tuple(map(symbol, program.variables))
    ((name, link, term),), y = theorem.solved.relations(), unknowns[1]
    require(signs == {0} and has_degree(1, gap, unknowns) and known.is_nonzero(derivative(gap, y)), "a line")
    require(
        name == program.variables[1] and link.sign == "=" and y not in symbols(value := scalar_of(term)), "the variable"
    )
    require(not substitute(gap, {y: value}), "the solution")
    return {y: value}


@checks(said.Eliminated)
def _(theorem: said.Eliminated, at: Place) -> None:
    solved_by(theorem, at.asked(PiecewiseOptimum))


@checks(said.Monotone)
def require_monotone(piece: said.Monotone, at: Place) -> None:
    goal = at.asked(PiecewiseOptimum)
    known, solved, x = known_of(goal), solved_by(piece.eliminated, goal), symbol(goal.program.variables[0])
    require(piece.name == goal.name and symbol(piece.variable) == x, "the names")
    ends = [None if end is None else scalar_of(end) for end in (piece.low, piece.high)]
    finite = [end for end in ends if end is not None]
    require(finite and symbols(*finite).isdisjoint({x, *solved}), "the ends")
    require(len(finite) == 1 or known.signs(finite[1] - finite[0]) <= POSITIVE, "their order")

    def at_ends(value: Scalar) -> list[Scalar]:
        """An affine function has the signs of these: its value at each end, or its slope towards a missing one."""
        require(has_degree(1, value, (x,)), "an affine function")
        pairs = zip(ends, (-1, 1), strict=True)
        return [side * derivative(value, x) if end is None else substitute(value, {x: end}) for end, side in pairs]

    def is_never_negative(value: Scalar) -> bool:
        return all(known.signs(each) <= ALLOWED[">="] for each in at_ends(value))

    def along(term: Term) -> Scalar:
        return substitute(scalar_of(term), solved)

    switches: list[Scalar] = []  # each is zero where a branch changes

    def smooth(term: Term) -> Term:
        term = rebuild(term, smooth)
        if not isinstance(term, Call) or term.name not in ("abs", "max", "min"):
            return term
        options = (term.args[0], Neg(term.args[0])) if term.name == "abs" else term.args
        side = -1 if term.name == "min" else 1
        switches.extend(along(p) - along(q) for p, q in combinations(options, 2))
        for own in options:
            if all(is_never_negative(side * (along(own) - along(other))) for other in options):
                return own
        raise Refuted("one branch")

    formula = scalar_of(piece.formula)
    require(not along(smooth(goal.program.objective)) - formula and has_degree(2, formula, (x,)), "the formula")
    require(not derivative(formula, x) - scalar_of(piece.slope), "the derivative")
    slope = derivative(formula, x) * (1 if piece.rises else -1)
    require(is_never_negative(slope) and any(known.signs(each) <= POSITIVE for each in at_ends(slope)), "its sign")
    for end in finite:
        require(not all(substitute(each, {x: end}) for each in (slope, *switches)), "a kink or a stationary point")
