"""Arrows between matrices: row and column operations, labelled or inferred."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from stepsolve.exact.numbers import symbols
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat, Row
from stepsolve.kernel.core.links import decide_link
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.decide.operations import performed
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build
from stepsolve.model.claims import Combine, Link, Operation
from stepsolve.model.steps import Status, say
from stepsolve.model.terms import Matrix, Num, Sym, Term, children
from stepsolve.notes.attempts import Outcome
from stepsolve.notes.explain.differences import differing_entries
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.judgement import CONDITION, Judgement, Site, judged, undecided

_EXACT = judged("holds", "exact")


def judge_reduction(site: Site, context: Context) -> Judgement:
    before, after = context.matrix(site.left), context.matrix(site.right)
    capitals = any(each.name.isupper() for each in context.names(site.left, site.right).free)
    if before is None or after is None or capitals:
        return CONDITION if capitals or isinstance(site.right, Sym) else undecided(say("check.not-matrices"))
    if min(before.shape) == 1 and not site.link.operations:
        return CONDITION  # a vector that is sent somewhere
    found = (_labelled if site.link.operations else _unlabelled)(site, before, after, context)
    stored = context.names(site.left, site.right).used
    if found.is_sound:
        context.bear_out(stored if len(matrices.reduce(after)[1]) < after.shape[1] or site.link.operations else ())
    if found.verdict not in ("wrong", "suspect") or site.cues.is_claim:
        return found
    if symbols(*before) - symbols(*after):
        return judged("unchecked", "needs-assumption", assumption=say("check.is-given-a-value"))
    if not context.stand(stored):
        return judged("unchecked", "other-meaning", lines=context.lines_of(stored))
    return found


def _labelled(site: Site, before: Mat, after: Mat, context: Context) -> Judgement:
    scope, operations = context.scope, site.link.operations
    verdict, context.scope = decide_link(site.left, Link("to", operations), site.right, scope)
    if verdict.status == "holds":
        return _EXACT
    if verdict.failure in ("shape", "undefined"):
        return judged("wrong", "undefined", why=verdict.reason)
    made = _made(before, operations, context)
    if made is None:
        return undecided(verdict.reason)
    if made.equals(after):
        return judged("holds", "assumed", assumption=say("check.is-nonzero-factor"))
    if any(each and each.equals(after) for each in _other_meanings(before, operations, context)):
        return _EXACT
    details, fix = differing_entries(made, after, context), _like(site.right, made, context)
    changed = [k for k, (a, b) in enumerate(zip(made.rows, after.rows, strict=True)) if a != b]
    if all(_is_multiple(made.rows[k], after.rows[k]) for k in changed):
        return judged("suspect", "operation-mislabelled", *details, fix=fix)
    wrong = [(a, b, c) for a, b, c in zip(before, made, after, strict=True) if b != c]
    skipped = all(old == written for old, _, written in wrong)
    return judged("wrong", "operation-incomplete" if skipped else "row-operation", *details, fix=fix)


def _made(matrix: Mat, operations: tuple[Operation, ...], context: Context) -> Mat | None:
    """The matrix after the operations, taking it that no factor is zero."""
    factors = [factor for each in operations if isinstance(each, Combine) for factor, _ in each.parts]
    divisors = [side for each in factors for side in (each, build.frac(1, each)) if context.names(each).free]
    scope = context.scope.plus(assumptions=[(divisor, "!=", build.ZERO) for divisor in divisors])
    with suppress(Undecided, Undefined):
        return performed(matrix, operations, Evaluator(scope))
    return None


def _other_meanings(matrix: Mat, operations: tuple[Operation, ...], context: Context) -> list[Mat | None]:
    """Labels may be meant in another order or all at once, and −2r₁+r₂ may change its last row."""
    lasts = tuple(replace(each, target=each.parts[-1][1]) if isinstance(each, Combine) else each for each in operations)
    orders = list(permutations(operations)) if len(operations) <= 3 else [operations[::-1]]
    found = [_made(matrix, each, context) for each in (lasts, *orders)]
    singles = [_made(matrix, (each,), context) for each in operations]
    at_once = matrix
    for each in singles:
        at_once = at_once + each - matrix if each else at_once
    return [*found, at_once]


def _is_multiple(row: Row, other: Row) -> bool:
    return any(row) and any(other) and not symbols(*row, *other) and len(matrices.reduce(Mat((row, other)))[1]) == 1


def _like(written: Term, value: Mat, context: Context) -> Term:
    found = term_of(value, context.scope)
    return replace(found, bar=written.bar) if isinstance(written, Matrix) and isinstance(found, Matrix) else found


def _unlabelled(site: Site, before: Mat, after: Mat, context: Context) -> Judgement:
    if before.shape[1] == after.shape[1] and before.shape[0] > after.shape[0]:  # zero rows may be left out
        after = Mat((*after.rows, *[(Fraction(0),) * after.shape[1]] * (before.shape[0] - after.shape[0])))
    if before.shape != after.shape:
        return CONDITION
    verdict, context.scope = decide_link(
        term_of(before, context.scope), Link("to"), term_of(after, context.scope), context.scope
    )
    if verdict.status == "holds":
        return _slipped_row(site, before, after, context, "suspect") or _EXACT
    (form, pivots), (other, others) = matrices.reduce(before), matrices.reduce(after)
    if form.equals(other):
        return judged("holds", "assumed", assumption=say("check.is-nonzero-factor"))
    if after.equals(before.T):
        return CONDITION
    if len(pivots) != len(others):
        if not any(each in site.cues.before for each in ("映", "map", "ReLU", "pool")):
            ranks = say("check.ranks", before=len(pivots), after=len(others))
            return _slipped_row(site, before, after, context, "wrong") or judged("wrong", "rank-changed", ranks)
        return CONDITION
    may_be_columns = not _is_augmented(site) and (_by_columns(before, after) or "columns" in context.topics)
    if not (site.link.by_rows or site.cues.is_by_rows) and (may_be_columns or _are_rearranged(before.T, after.T)):
        return _EXACT
    if (
        site.link.sign == "sim"
        and before.shape[0] == before.shape[1]
        and matrices.characteristic(before) == matrices.characteristic(after)
    ):
        return undecided(say("check.similar"))
    forms = say("check.forms", before=term_of(form, context.scope), after=term_of(other, context.scope))
    return _slipped_row(site, before, after, context, "wrong") or judged("wrong", "not-row-equivalent", forms)


def _is_augmented(site: Site) -> bool:
    return any(isinstance(each, Matrix) and each.bar for each in (site.left, site.right))


def _are_rearranged(before: Mat, after: Mat) -> bool:
    return sorted(map(repr, before.rows)) == sorted(map(repr, after.rows))


def _add_multiples(before: Mat, after: Mat) -> bool:
    """Whether each row that changed gained a multiple of one of the old rows."""
    gains = (
        tuple(a - b for a, b in zip(new, old, strict=True)) for old, new in zip(before.rows, after.rows, strict=True)
    )
    return all(any(_is_multiple(gain, row) for row in before.rows) for gain in gains if any(gain))


def _by_columns(before: Mat, after: Mat) -> bool:
    """Whether column operations are the plain reading: columns are cleared, or a normal form is reached."""
    if all(each == (i == j and each != 0) for i, row in enumerate(after.rows) for j, each in enumerate(row)):
        return True
    return _add_multiples(before.T, after.T) and matrices.reduce(before.T)[0].equals(matrices.reduce(after.T)[0])


def _slipped_row(site: Site, before: Mat, after: Mat, context: Context, verdict: Status) -> Judgement | None:
    """A row that is its old self plus a multiple of an unchanged row, in every entry but one."""
    if before.shape[1] < 3 or not all(isinstance(each, Fraction) for each in (*before, *after)):
        return None
    pairs = list(enumerate(zip(before.rows, after.rows, strict=True)))
    kept = [(k, old) for k, (old, new) in pairs if old == new and any(old)]
    for i, (old, new) in pairs:
        if old == new or not any(old) or _is_one_step(new, old, [*before.rows, *after.rows[:i], *after.rows[i + 1 :]]):
            continue
        for k, source in kept:
            lead = next(j for j, each in enumerate(source) if each)
            factor = -old[lead] / source[lead]
            made = tuple(a + factor * b for a, b in zip(old, source, strict=True))
            off = [j for j, (a, b) in enumerate(zip(made, new, strict=True)) if a != b]
            if factor and len(off) == 1 and off[0] > lead and sum(map(bool, new)) > 1:
                right = Mat((*after.rows[:i], made, *after.rows[i + 1 :]))
                if verdict == "suspect" and sum(a != b for _, (a, b) in pairs) >= before.shape[0]:
                    return None
                operation = build.add(
                    build.sym("r", i + 1), build.mul(term_of(factor, context.scope), build.sym("r", k + 1))
                )
                details = differing_entries(right, after, context)
                return judged(
                    verdict, "inferred-operation", *details, fix=_like(site.right, right, context), operation=operation
                )
    return None


def _is_one_step(new: Row, old: Row, others: list[Row]) -> bool:
    """Whether the row is an old one, or a combination of its old self and one other."""
    if any(_is_multiple(new, each) for each in others if each is not new):
        return True
    for other in others:
        form, pivots = matrices.reduce(Mat((old, other, new)).T)
        if 2 not in pivots:
            return True
    return False


def written_as_equal(site: Site, context: Context) -> Judgement | None:
    """An equals sign where an arrow belongs."""
    if site.link.sign != "=" or not isinstance(site.right, Matrix):
        return None
    before, after = context.matrix(site.left), context.matrix(site.right)
    if not before or not after or before.shape != after.shape or min(after.shape) == 1:
        return None
    is_written = isinstance(site.left, Matrix)
    is_worked_out = is_written and not symbols(*before) and not all(isinstance(x, Num) for x in children(site.left))
    is_cleared = sum(map(bool, after)) < sum(map(bool, before))
    if is_worked_out or not is_written and not (is_cleared and _is_echelon(after) and _differences(before, after) > 1):
        return None
    with suppress(Undecided, Undefined):
        for old, new in ((before, after), (before.T, after.T))[: 1 + is_written]:
            is_rearranged = all(any(_is_multiple(row, other) for other in old.rows) for row in new.rows)
            is_step = (
                site.link.operations
                or is_cleared
                or is_rearranged
                or _differences(old, new) > 1
                and _add_multiples(old, new)
            )
            if is_step and matrices.reduce(old)[0].equals(matrices.reduce(new)[0]):
                return judged("suspect", "reduction-with-equals")
    return None


def _is_echelon(matrix: Mat) -> bool:
    leads = [
        next((j for j, entry in enumerate(row) if entry), matrix.shape[1] + i) for i, row in enumerate(matrix.rows)
    ]
    return leads == sorted(set(leads)) and leads[-1] >= matrix.shape[1]


def _differences(first: Mat, second: Mat) -> int:
    return sum(a != b for a, b in zip(first, second, strict=True))


def judge_stacked(site: Site, context: Context) -> Judgement | None:
    """One matrix under another, with no word between. They may be unrelated, unless one operation leads across."""
    before, after = context.matrix(site.left), context.matrix(site.right)
    if not before or not after or before.shape != after.shape or min(before.shape) == 1 or before == after:
        return None
    if site.cues.is_claim:
        return judge_reduction(site, context)
    shares_a_row = any(any(row) and row in after.rows for row in before.rows)
    if not shares_a_row or symbols(*before, *after):
        return None
    if slipped := _slipped_row(site, before, after, context, "wrong"):
        return slipped
    return _EXACT if matrices.reduce(before)[0].equals(matrices.reduce(after)[0]) else None


def judge_label(site: Site, outcome: Outcome, context: Context) -> Judgement:
    """Two equal determinants. After the labelled operations, a writer may also take out factors or expand."""
    made, shown = (context.matrix(each or build.ZERO) for each in (outcome.verdict.left, outcome.verdict.right))
    if not made or not shown:
        return judged("suspect", "operation-mislabelled")
    scales = any(isinstance(each, Combine) and len(each.parts) == 1 for each in site.link.operations)
    if made.shape != shown.shape or not scales and (_are_multiples(made, shown) or _are_multiples(made.T, shown.T)):
        return judged("holds", "exact")
    return judged("suspect", "operation-mislabelled", *differing_entries(made, shown, context))


def _are_multiples(first: Mat, second: Mat) -> bool:
    """Whether each row of one is a multiple of that row of the other."""
    rows = (list(zip(*pair, strict=True)) for pair in zip(first.rows, second.rows, strict=True))
    return not any(a * d - b * c for row in rows for a, b in row for c, d in row)
