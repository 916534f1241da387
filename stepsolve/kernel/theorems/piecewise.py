"""A function of one free variable that is quadratic between its kinks."""

from itertools import combinations, pairwise
from typing import Any, NamedTuple

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Generator, Scalar, symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, POSITIVE, Known
from stepsolve.kernel.certificates.arrays import Arrays
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.kernel.core.citing import Place, Refuted, checks, require, required
from stepsolve.meaning.broadcasting import lifted, ones
from stepsolve.meaning.letters import put
from stepsolve.model import build as b
from stepsolve.model.claims import relation
from stepsolve.model.terms import Call, Group, Mul, Neg, Term, names_in, rebuild
from stepsolve.model.theorems import piecewise as said
from stepsolve.model.theorems.array_programs import ArrayProgram
from stepsolve.questions.piecewise import AboutPieces, Threshold


def _asked(at: Place) -> AboutPieces[Any]:
    return at.asked(AboutPieces)


def known_of(goal: AboutPieces[Any]) -> Known:
    return Known(tuple(map(fact_of, goal.bounds)))


def solved_by(theorem: said.Eliminated | None, goal: AboutPieces[Any]) -> dict[Generator, Scalar]:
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
    solved_by(theorem, _asked(at))


class _OnInterval(NamedTuple):
    """Each of the ``switches`` is zero where a branch changes."""

    known: Known
    x: Generator
    ends: list[Scalar | None]
    switches: list[Scalar]

    def at_ends(self, value: Scalar) -> list[Scalar]:
        """An affine function has the signs of these: its value at each end, or its slope towards a missing one."""
        x, pairs = self.x, zip(self.ends, (-1, 1), strict=True)
        require(has_degree(1, value, (x,)), "an affine function")
        return [side * derivative(value, x) if end is None else substitute(value, {x: end}) for end, side in pairs]

    def is_never_negative(self, value: Scalar) -> bool:
        return all(self.known.signs(each) <= ALLOWED[">="] for each in self.at_ends(value))


def _require_formula(
    piece: said.Monotone | said.Branch, goal: AboutPieces[Any], solved: dict[Generator, Scalar]
) -> _OnInterval:
    known, x = known_of(goal), symbol(goal.program.variables[0])
    require(piece.name == goal.name and symbol(piece.variable) == x, "the names")
    ends = [None if end is None else scalar_of(end) for end in (piece.low, piece.high)]
    finite = [end for end in ends if end is not None]
    require(finite and symbols(*finite).isdisjoint({x, *solved}), "the ends")
    require(len(finite) == 1 or known.signs(finite[1] - finite[0]) <= POSITIVE, "their order")

    interval = _OnInterval(known, x, ends, [])

    def along(term: Term) -> Scalar:
        return substitute(scalar_of(term), solved)

    def smooth(term: Term) -> Term:
        term = rebuild(term, smooth)
        if not isinstance(term, Call) or term.name not in ("abs", "max", "min"):
            return term
        options = (term.args[0], Neg(term.args[0])) if term.name == "abs" else term.args
        side = -1 if term.name == "min" else 1
        interval.switches.extend(along(p) - along(q) for p, q in combinations(options, 2))
        for own in options:
            if all(interval.is_never_negative(side * (along(own) - along(other))) for other in options):
                return own
        raise Refuted("one branch")

    formula = scalar_of(piece.formula)
    require(not along(smooth(goal.program.objective)) - formula and has_degree(2, formula, (x,)), "the formula")
    require(not derivative(formula, x) - scalar_of(piece.slope), "the derivative")
    return interval


@checks(said.Monotone)
def require_monotone(piece: said.Monotone, at: Place) -> None:
    goal = _asked(at)
    interval = _require_formula(piece, goal, solved_by(piece.eliminated, goal))
    slope = scalar_of(piece.slope) * (1 if piece.rises else -1)
    is_somewhere_positive = any(interval.known.signs(each) <= POSITIVE for each in interval.at_ends(slope))
    require(interval.is_never_negative(slope) and is_somewhere_positive, "its sign")
    for end in (end for end in interval.ends if end is not None):
        at_end = (substitute(each, {interval.x: end}) for each in (slope, *interval.switches))
        require(not all(at_end), "a kink or a stationary point")


@checks(said.Branch)
def require_branch(branch: said.Branch, at: Place) -> None:
    goal = _asked(at)
    interval = _require_formula(branch, goal, solved_by(None, goal))
    require(interval.known.signs(derivative(scalar_of(branch.slope), interval.x)) <= POSITIVE, "an increasing slope")
    for end in (end for end in interval.ends if end is not None):
        require(not all(substitute(switch, {interval.x: end}) for switch in interval.switches), "a kink")


def _value_at(term: Term, branch: said.Branch, point: Term) -> Scalar:
    return substitute(scalar_of(term), {symbol(branch.variable): scalar_of(point)})


@checks(said.Bowl)
def require_bowl(bowl: said.Bowl, at: Place) -> None:
    goal, branches = _asked(at), bowl.branches
    require(not goal.program.maximize and branches[0].low is None and branches[-1].high is None, "the whole line")
    for branch in branches:
        require_branch(branch, at)
    for left, right in pairwise(branches):
        require(left.high is not None and left.high == right.low, "branches that meet")
        kink = left.high or b.ZERO
        jump = _value_at(right.slope, right, kink) - _value_at(left.slope, left, kink)
        require(known_of(goal).signs(jump) <= ALLOWED[">="], "a derivative that does not jump down")


@checks(said.LeastWhen)
def require_least_when(theorem: said.LeastWhen, at: Place) -> None:
    require_bowl(theorem.bowl, at)
    conditions = (relation(left, link.sign, right) for left, link, right in theorem.when.relations())
    known, point = known_of(_asked(at)).given(*map(fact_of, conditions)), theorem.point

    def is_at_most(low: Term | None, high: Term | None) -> bool:
        return low is None or high is None or known.signs(scalar_of(high) - scalar_of(low)) <= ALLOWED[">="]

    touching = [own for own in theorem.bowl.branches if is_at_most(own.low, point) and is_at_most(point, own.high)]
    require(len(touching) == 1 + theorem.is_kink, "a point on a branch, or between two")
    require(touching[0].variable not in names_in(point, *theorem.when.terms), "a point")
    left, right = (_value_at(branch.slope, branch, point) for branch in (touching[0], touching[-1]))
    require(all(known.signs(own) <= ALLOWED[">="] for own in (-left, right)), "a derivative that passes through zero")
    require(not _value_at(touching[0].formula, touching[0], point) - scalar_of(theorem.value), "the value")


@checks(said.Separable)
def require_separable(theorem: said.Separable, at: Place) -> None:
    goal = at.asked(Threshold)
    arrays, ((name, link, entry),) = required(goal.whole, ArrayProgram, "vectors"), theorem.entry.relations()
    require((name, link.sign, entry) == (goal.name, "=", goal.program.objective), "the term of an entry")
    vectors = {b.entry_of(name): name for name, size in arrays.sizes if size != (b.ONE, b.ONE)}
    (x,) = arrays.program.variables
    require(goal.program.variables == (b.entry_of(x),) and not arrays.program.constraints, "a free vector")
    total = Mul(
        (b.transpose(ones(arrays.shape(x)[0])), Group(put(lifted(_of_entries(entry), vectors.__contains__), vectors)))
    )
    Arrays(arrays).require_by_entries(arrays.program.objective, total, "the sum over the entries")


def _of_entries(term: Term) -> Term:
    term = rebuild(term, _of_entries)
    return b.call("absolute", *term.args) if isinstance(term, Call) and term.name == "abs" else term
