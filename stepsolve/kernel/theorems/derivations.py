"""Why a stationary point of a function of any number of samples and features is the best one."""

from collections.abc import Iterable

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.links import decide_link
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build as b
from stepsolve.model.claims import Link, iff, relation
from stepsolve.model.terms import Deriv, Mul, Sym, Term, names_in, substitute
from stepsolve.model.theorems import derivations as said


def _require_equal(left: Term, right: Term, what: str, at: Place) -> None:
    at.require_claim(relation(left, "=", right), what)


def _require_positive(weight: Term, at: Place) -> None:
    require(decide_link(weight, Link(">"), b.ZERO, at.scope)[0].status == "holds", "a positive weight")


def _sum_of(squares: Iterable[said.Square], at: Place) -> Term:
    for square in squares:
        _require_positive(square.weight, at)
    return b.add(*(square.term for square in squares))


def _require_without(variables: tuple[Sym, ...], terms: Iterable[Term], at: Place) -> None:
    names = names_in(*terms)
    require(set(variables).isdisjoint(names), "a part without the variables")
    if meanings := [at.scope.names[name.key].term for name in names if name.key in at.scope.names]:
        _require_without(variables, meanings, at)


@checks(said.CompletedSquares)
def _(theorem: said.CompletedSquares, at: Place) -> None:
    _require_equal(theorem.function, b.add(_sum_of(theorem.squares, at), theorem.rest), "the squares", at)
    _require_without(theorem.variables, [theorem.rest, *(square.weight for square in theorem.squares)], at)
    zeros = [relation(square.base, "=", 0) for square in theorem.squares]
    at.require_claim(iff(zeros, list(theorem.point)), "where the squares are zero")


@checks(said.LeastWhereStationary)
def _(theorem: said.LeastWhereStationary, at: Place) -> None:
    function, w, h = theorem.function, theorem.variable, theorem.step
    require(function.key in at.scope.names and h.key not in at.scope.names, "a function and a free step")
    moved = substitute(at.scope.names[function.key].term, {w: b.add(w, h)})
    slope = Mul((b.transpose(h), Deriv(function, (w,), "nabla")))
    _require_equal(moved, b.add(function, slope, _sum_of(theorem.gain, at)), "the change of the function", at)


@checks(said.PositiveDefinite)
def _(theorem: said.PositiveDefinite, at: Place) -> list[Relation]:
    h = theorem.step
    require(h.key in at.scope.shapes and h.key not in at.scope.names, "a free vector")
    _require_equal(Mul((b.transpose(h), theorem.matrix, h)), _sum_of(theorem.gain, at), "the form", at)

    def is_one_to_one(base: Term) -> bool:
        match base:
            case Mul((matrix, last)) if last == h:
                return (b.call("rank", matrix), "=", at.scope.shapes[h.key][0]) in at.scope.assumptions
        return base == h

    require(any(is_one_to_one(square.base) for square in theorem.gain), "a square that only zero makes zero")
    return [(b.det(theorem.matrix), "!=", b.ZERO)]


@checks(said.SymmetricForm)
def _(theorem: said.SymmetricForm, at: Place) -> None:
    _require_equal(b.transpose(theorem.matrix), theorem.matrix, "symmetry", at)


@checks(said.Rayleigh)
def _(theorem: said.Rayleigh, at: Place) -> None:
    matrix, w = theorem.matrix, theorem.variable
    _require_equal(b.transpose(matrix), matrix, "symmetry", at)
    _require_without((w,), [matrix], at)
    _require_equal(theorem.function, Mul((b.transpose(w), matrix, w)), "the form", at)


@checks(said.FallsWith)
def _(theorem: said.FallsWith, at: Place) -> None:
    _require_positive(theorem.weight, at)
    _require_without(theorem.variables, [theorem.rest, theorem.weight], at)
    _require_equal(theorem.function, b.sub(theorem.rest, b.mul(theorem.weight, theorem.other)), "the function", at)
