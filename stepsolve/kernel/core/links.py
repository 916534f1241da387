"""One link of a chain: the verdict on a single relation sign."""

from dataclasses import replace

from stepsolve.kernel.algebra import echelon
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value, as_matrix
from stepsolve.kernel.core.implications import carrying_provisos, where_defined
from stepsolve.kernel.decide.compare import compare, is_rounding, places_of, term_of
from stepsolve.kernel.decide.operations import performed
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.build import transpose
from stepsolve.model.claims import Link
from stepsolve.model.steps import say
from stepsolve.model.terms import Call, Deriv, Matrix, Term, substitute, walk
from stepsolve.model.verdicts import Failure, Verdict


def decide_link(left: Term, link: Link, right: Term, scope: Scope) -> tuple[Verdict, Scope]:
    """The relation as a claim for every value of its free names that the assumptions and its provisos allow.

    The scope that is returned knows where row operations have led.
    """
    if scope.entrywise:
        from stepsolve.kernel.decide.entrywise import by_entries

        return by_entries(left, link.sign, right, scope), scope
    evaluator, claims = Evaluator(scope), [(left, link.sign, right)]
    try:
        if link.sign == "to":
            return _reduction(as_matrix(evaluator(left)), link, as_matrix(evaluator(right)), evaluator)
        verdict = _directly(left, link, right, evaluator)
        return carrying_provisos(verdict, claims) if evaluator.free else verdict, scope
    except Undefined as error:
        if not evaluator.free or link.sign == "to" or link.operations:
            return Verdict("wrong", error.message, "undefined"), scope
    except Undecided as error:
        if link.sign in ("to", "approx") or link.operations:
            return Verdict("unchecked", error.message), scope
    try:
        return _by_symmetry(left, link, right, scope) or where_defined([], claims, scope), scope
    except Undecided as error:
        return Verdict("unchecked", error.message), scope


def _by_symmetry(left: Term, link: Link, right: Term, scope: Scope) -> Verdict | None:
    """A proof with A for Aᵀ, where the two are assumed equal. A derivative, which varies each entry, has none."""
    same = {own: other for own, sign, other in scope.assumptions if sign == "=" and own == transpose(other)}
    parts = [*walk(left), *walk(right)] if same else []
    if same.keys().isdisjoint(parts) or any(map(_varies, parts)):
        return None
    verdict = where_defined([], [(substitute(left, same), link.sign, substitute(right, same))], scope)
    return verdict if verdict.status == "holds" else None


def _varies(term: Term) -> bool:
    return isinstance(term, Deriv) or isinstance(term, Call) and term.name == "differential"


def _directly(left: Term, link: Link, right: Term, evaluator: Evaluator) -> Verdict:
    scope, a = evaluator.scope, evaluator(left)
    if link.sign == "approx":
        if places_of(right) is None:
            raise Undecided("kernel.not-a-rounding")
        if not is_rounding(a, right, evaluator):
            return _wrong("rounding", a, evaluator(right), scope)
        return Verdict("holds", by="rounding")
    b = evaluator(right)
    if not compare(a, link.sign, b, scope):
        differ = isinstance(a, Mat) and isinstance(b, Mat) and a.shape != b.shape
        return _wrong("shape" if differ else "value", a, b, scope)
    if link.operations:
        before, after = (as_matrix(evaluator(_determinant_in(side))) for side in (left, right))
        if not (made := performed(before, link.operations, evaluator)).equals(after):
            return _wrong("operation", made, after, scope)
    return Verdict("holds", by="operations" if link.operations else "arithmetic")


def _determinant_in(term: Term) -> Term:
    for each in walk(term):
        if isinstance(each, Call) and each.name in ("abs", "det") and isinstance(each.args[0], Matrix):
            return each.args[0]
    raise Undecided("kernel.label-without-matrix")


def _reduction(before: Mat, link: Link, after: Mat, evaluator: Evaluator) -> tuple[Verdict, Scope]:
    """With a label, the operations must give just this matrix. With none, some row operations must."""
    scope, holds = evaluator.scope, Verdict("holds", by="operations" if link.operations else "row-space")
    if before.shape != after.shape:
        return _wrong("shape", before, after, scope), scope
    if link.operations:
        if not (made := performed(before, link.operations, evaluator)).equals(after):
            return _wrong("operation", made, after, scope), scope
    elif after in echelon.trail(before, scope.reached):
        return holds, scope
    else:
        (form, pivots), (other, others) = evaluator.reduced(before), evaluator.reduced(after)
        if not form.equals(other):
            return _wrong("row-space" if len(pivots) == len(others) else "rank", form, other, scope), scope
    if any(operation.axis != "row" for operation in link.operations):
        return holds, scope
    return holds, replace(scope, reached=echelon.remembering(scope.reached, before, after))


def _wrong(failure: Failure, left: Value, right: Value, scope: Scope) -> Verdict:
    return Verdict("wrong", say(f"kernel.wrong-{failure}"), failure, term_of(left, scope), term_of(right, scope))
