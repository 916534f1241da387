"""An equation in the notation of ``meaning.broadcasting``: at every size by a typical entry, or at a point."""

from collections.abc import Iterator

from stepsolve.exact.bridge import from_sympy
from stepsolve.exact.numbers import ONE
from stepsolve.kernel.algebra.contractions import Piece
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_matrix
from stepsolve.kernel.decide.compare import is_rounding
from stepsolve.kernel.evaluation.entries import Entries
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.points import PointValues
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import Broadcast, Samples, family_of, is_ones
from stepsolve.meaning.letters import put
from stepsolve.meaning.shapes import Misfit
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model.claims import Sign
from stepsolve.model.terms import Add, Apply, Call, Deriv, Matrix, Mul, Sym, Term, names_in, rebuild, substitute, walk
from stepsolve.model.verdicts import Verdict


def by_entries(left: Term, sign: Sign, right: Term, scope: Scope) -> Verdict:
    try:
        if sign in ("=", "approx") and _is_shown(left, sign, right, scope):
            return Verdict("holds", by="any-size")
        raise Undecided("kernel.needs-trials")
    except Misfit:
        return Verdict("unchecked", Undecided("kernel.wrong-shape").message)
    except (Undecided, Undefined) as error:
        return Verdict("unchecked", error.message)


def _is_shown(left: Term, sign: Sign, right: Term, scope: Scope) -> bool:
    (left, right), entries = reader_of([left, right], scope)
    is_general = names_in(right) or {b.IDENTITY, b.ZERO_MATRIX} & set(walk(right))
    if (values := values_in(scope)) and not is_general and (right != b.ZERO or entries.shape(left) == SCALAR):
        point, evaluator = PointValues(entries, values), Evaluator(scope)
        if sign == "approx":
            return is_rounding(point.matrix(left), right, evaluator)
        return point.matrix(left, exact=from_sympy).equals(as_matrix(evaluator(right)))
    fit = Samples(entries.shapes.sizes).fit({})
    shape = fit.alike([left, right]) or SCALAR
    if sign != "=" or fit.renamed():
        return False
    at = entries.place((fit.size(shape[0]), fit.size(shape[1])))
    return entries.is_zero(entries(left, at, {}) + entries.times([Piece(-ONE)], entries(right, at, {})))


def value_at_point(formula: Term, like: Term, scope: Scope) -> Mat:
    """The formula has the shape of ``like``, or is a matrix of scalar formulas."""
    (formula, like), entries = reader_of([formula, like], scope)
    point = PointValues(entries, values_in(scope))
    if isinstance(formula, Matrix):
        return Mat.of([point.matrix(each).rows[0][0] for each in row] for row in formula.rows)
    return point.matrix(formula, like)


def values_in(scope: Scope) -> dict[str, Mat]:
    return {key: as_matrix(own.value) for key, own in scope.names.items() if own.value is not None}


def reader_of(sides: list[Term], scope: Scope) -> tuple[list[Term], Entries]:
    sides, shapes = _opened(sides, scope)
    equal = ((one, other) for one, sign, other in scope.assumptions if sign == "=")
    symmetric = (other.key for one, other in equal if isinstance(other, Sym) and one == b.transpose(other))
    return sides, Entries(shapes, frozenset(symmetric), frozenset(_distributions(scope)))


def _distributions(scope: Scope) -> Iterator[str]:
    for assumption in scope.assumptions:
        match assumption:
            case Mul((Call("transpose", (row,)), Sym() as name)), "=", b.ONE if is_ones(row):
                yield family_of(name)


def with_definitions(term: Term, scope: Scope) -> Term:
    """With each function that was defined written out."""
    term = rebuild(term, lambda part: with_definitions(part, scope))
    if isinstance(term, Apply) and (known := scope.functions.get(term.head.key)):
        return put(known.term, dict(zip(known.parameters, term.args, strict=True)))
    return term


def _opened(sides: list[Term], scope: Scope) -> tuple[list[Term], Broadcast]:
    """With the definitions written out. A derivative by a defined name varies its formula wherever that stands."""
    meanings: dict[Sym, Term] = {}
    for key, own in scope.names.items():
        if names_in(own.term):
            meanings[Sym.from_key(key)] = put(with_definitions(own.term, scope), meanings)
    varied = {name for side in sides for part in walk(side) if isinstance(part, Deriv) for name in part.wrt}
    kept = [name for name in meanings if name in varied]
    if kept and len(varied) > 1:
        raise Undecided("kernel.no-variable")
    sides = [put(with_definitions(side, scope), meanings) for side in sides]
    shapes = Broadcast(Add(tuple(sides)), scope.shapes)
    for name in kept:
        shapes = shapes.with_name(name, meanings[name])
        sides = [substitute(side, {meanings[name]: name}) for side in sides]
    return sides, shapes
