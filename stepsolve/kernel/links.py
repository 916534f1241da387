"""One link of a chain: the verdict on a single relation sign."""

from stepsolve.kernel import rows
from stepsolve.kernel.compare import compare, is_rounding, places_of, term_of
from stepsolve.kernel.evaluate import Evaluator
from stepsolve.kernel.matrices import Mat
from stepsolve.kernel.scope import Scope
from stepsolve.kernel.values import Value, as_matrix
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.claims import Link
from stepsolve.model.steps import say
from stepsolve.model.terms import Call, Matrix, Term, walk
from stepsolve.model.verdicts import HOLDS, Failure, Verdict


def decide_link(left: Term, link: Link, right: Term, scope: Scope) -> Verdict:
    """The relation as a claim for every value of its free names that the assumptions allow."""
    evaluator = Evaluator(scope)
    try:
        return _directly(left, link, right, evaluator)
    except Undefined as error:
        if not evaluator.free or link.sign == "to":
            return Verdict("wrong", error.message, "undefined")
    except Undecided as error:
        if link.sign in ("to", "approx") or link.operations:
            return Verdict("unchecked", error.message)
    from stepsolve.kernel.equations import implies

    try:
        return implies([], [(left, link.sign, right)], scope)
    except Undecided as error:
        return Verdict("unchecked", error.message)


def _directly(left: Term, link: Link, right: Term, evaluator: Evaluator) -> Verdict:
    scope, a = evaluator.scope, evaluator(left)
    if link.sign == "approx":
        if places_of(right) is None:
            raise Undecided("kernel.not-a-rounding")
        return HOLDS if is_rounding(a, right, evaluator) else _wrong("rounding", a, evaluator(right), scope)
    b = evaluator(right)
    if link.sign == "to":
        return _reduction(as_matrix(a), link, as_matrix(b), evaluator)
    if not compare(a, link.sign, b, scope):
        differ = isinstance(a, Mat) and isinstance(b, Mat) and a.shape != b.shape
        return _wrong("shape" if differ else "value", a, b, scope)
    if link.operations:
        before, after = (as_matrix(evaluator(_determinant_in(side))) for side in (left, right))
        if not (made := rows.performed(before, link.operations, evaluator)).equals(after):
            return _wrong("operation", made, after, scope)
    return HOLDS


def _determinant_in(term: Term) -> Term:
    for each in walk(term):
        if isinstance(each, Call) and each.name in ("abs", "det") and isinstance(each.args[0], Matrix):
            return each.args[0]
    raise Undecided("kernel.label-without-matrix")


def _reduction(before: Mat, link: Link, after: Mat, evaluator: Evaluator) -> Verdict:
    """With a label, the operations must give just this matrix. With none, some row operations must."""
    scope = evaluator.scope
    if before.shape != after.shape:
        return _wrong("shape", before, after, scope)
    if link.operations:
        if not (made := rows.performed(before, link.operations, evaluator)).equals(after):
            return _wrong("operation", made, after, scope)
    elif after in rows.trail(before, scope):
        return HOLDS
    else:
        (form, pivots), (other, others) = rows.reduced(before, scope), rows.reduced(after, scope)
        if not form.equals(other):
            return _wrong("row-space" if len(pivots) == len(others) else "rank", form, other, scope)
    if all(each.axis == "row" for each in link.operations):
        rows.remember(scope, before, after)
    return HOLDS


def _wrong(failure: Failure, left: Value, right: Value, scope: Scope) -> Verdict:
    return Verdict("wrong", say(f"kernel.wrong-{failure}"), failure, term_of(left, scope), term_of(right, scope))
