"""Say what is wrong with a false relation: the entry or term that differs, a counterexample, and the fix."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from stepsolve.exact.numbers import symbols
from stepsolve.kernel.algebra.matrices import Mat, determinant
from stepsolve.kernel.algebra.values import entries
from stepsolve.kernel.decide.compare import places_of, term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.messages.errors import LimitError, Undecided, Undefined
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Term, names_in, walk
from stepsolve.notes.explain.mistakes import named_mistake
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.readings import Outcome, attempt
from stepsolve.notes.interpret.rewriting import rewritten
from stepsolve.notes.judge.judgement import Judgement, Site, evidence, judged, undecided

_MOST_ENTRIES, _MOST_EDITS = 4, 30
_CERTAIN = ("value.shapes-product", "value.singular", "value.not-square", "kernel.irreversible", "kernel.no-such-line")


def explained(site: Site, outcome: Outcome, context: Context) -> Judgement:
    verdict = outcome.verdict
    if verdict.failure == "undefined":
        key = verdict.reason.key if verdict.reason else ""
        if key in _CERTAIN and not _has_vector_power(site, context):
            return judged("wrong", "undefined", *_origins(site, context), why=verdict.reason)
        is_misfit = key == "value.shapes-differ"
        return judged("suspect", "undefined", why=verdict.reason) if is_misfit else undecided(verdict.reason)
    found = _plainly(site, outcome, context)
    with suppress(LimitError):  # the verdict stands even if naming the mistake is too much work
        if named := named_mistake(site, outcome, context) or _in_symbols(site, outcome, context):
            found = replace(named, details=(*named.details, *found.details), fix=named.fix or found.fix)
    return replace(found, details=(*_origins(site, context), *found.details))


def _has_vector_power(site: Site, context: Context) -> bool:
    """A vector's square may be meant entry by entry, or as its length squared."""
    bases = (
        context.matrix(each.base) for side in (site.left, site.right) for each in walk(side) if isinstance(each, t.Pow)
    )
    return any(each and min(each.shape) == 1 for each in bases)


def _origins(site: Site, context: Context) -> list[Message]:
    heads = [each.head for side in (site.left, site.right) for each in walk(side) if isinstance(each, t.Apply)]
    names = [each for each in names_in(site.left, site.right, *heads) if each.key in context.origins]
    return [say("check.defined-on", name=each, line=context.origins[each.key].line) for each in names[:3]]


def _plainly(site: Site, outcome: Outcome, context: Context) -> Judgement:
    verdict, is_equation = outcome.verdict, site.link.sign == "="
    if verdict.left and verdict.right and (places_of(site.left) or places_of(site.right)):
        verdict = replace(verdict, left=_in_decimals(verdict.left), right=_in_decimals(verdict.right))
        outcome = replace(outcome, verdict=verdict)
    if verdict.point:
        return judged(
            "wrong",
            "not-an-identity" if is_equation else "inequality",
            evidence(outcome),
            fix=_worked_out(site, outcome),
        )
    a, b = (context.value(each) if each else None for each in (verdict.left, verdict.right))
    fix = verdict.left if is_equation else None
    if is_equation and isinstance(a, Mat) and isinstance(b, Mat):
        if a.shape == b.shape:
            return judged("wrong", "matrix-entry", *differing_entries(a, b, context), fix=fix)
        return judged("wrong", "shape", evidence(outcome), fix=fix, left=a.size_text, right=b.size_text)
    if is_equation and isinstance(a, Mat) != isinstance(b, Mat) and _is_determinant_meant(a, b):
        return judged("suspect", "matrix-for-determinant")
    return judged("wrong", "value" if is_equation else "inequality", evidence(outcome), fix=fix)


def _in_decimals(term: Term) -> Term:
    """Fractions as decimals, where those are exact and short."""
    if not isinstance(term, t.Num):
        return t.rebuild(term, _in_decimals)
    return t.Num(term.value, next((k for k in range(9) if (term.value * 10**k).denominator == 1), 0) or None)


def _is_determinant_meant(a: object, b: object) -> bool:
    matrix, number = (a, b) if isinstance(a, Mat) else (b, a)
    return isinstance(matrix, Mat) and matrix.shape[0] == matrix.shape[1] and determinant(matrix) == number


def differing_entries(true: Mat, written: Mat, context: Context) -> list[Message]:
    found = [
        say("check.entry", row=i, column=j, true=term_of(a, context.scope), written=term_of(b, context.scope))
        for i, pair in enumerate(zip(true.rows, written.rows, strict=True), 1)
        for j, (a, b) in enumerate(zip(*pair, strict=True), 1)
        if a - b
    ]
    more = len(found) - _MOST_ENTRIES
    return [*found[:_MOST_ENTRIES], *([say("check.more-entries", count=more)] if more > 0 else [])]


def _worked_out(site: Site, outcome: Outcome) -> Term | None:
    """The left side in symbols, if that is short."""
    scope = outcome.reading.scope
    with suppress(Undecided, Undefined):
        if site.link.sign == "=" and not scope.shapes:
            value = Evaluator(scope)(outcome.reading.claims[0][0])
            term = term_of(value, scope)
            return term if term != site.left and len(list(walk(term))) <= 60 * len(entries(value)) else None
    return None


def _in_symbols(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    if site.link.sign != "=" or isinstance(site.right, t.Matrix | t.Num):
        return None
    return one_edit(site, context) or _constant_factor(site, outcome, context)


def edits(term: Term) -> Iterator[tuple[Judgement, Term]]:
    """The term with one sign changed, or one square put in."""

    def signs(part: Term) -> Iterator[tuple[Judgement, Term]]:
        summands = list(enumerate(part.terms if isinstance(part, t.Add) else ()))
        for k, each in summands[1:] + summands[:1]:  # a sign that is written is the likelier slip
            flipped = t.Add((*t.children(part)[:k], build.neg(each), *t.children(part)[k + 1 :]))
            yield judged("wrong", "sign", term=each), flipped

    def squares(part: Term) -> Iterator[tuple[Judgement, Term]]:
        for k, each in enumerate(part.factors if isinstance(part, t.Mul) else ()):
            if isinstance(each, t.Add | t.Sym):
                squared = (*t.children(part)[:k], build.power(each, 2), *t.children(part)[k + 1 :])
                yield judged("wrong", "missing-square", term=each), t.Mul(squared)

    yield judged("wrong", "sign", term=term), build.neg(term)
    yield from islice(rewritten(term, signs), _MOST_EDITS)
    yield from islice(rewritten(term, squares), _MOST_EDITS // 2)


def one_edit(site: Site, context: Context) -> Judgement | None:
    for found, right in edits(site.right):
        if attempt([(site.left, "=", right)], context, most=2).is_sound:
            return replace(found, fix=right)
    for found, left in edits(site.left) if site.in_chain else ():
        if attempt([(left, "=", site.right)], context, most=2).is_sound:
            return replace(found, details=(say("check.on-the-left", term=left),))
    return None


def term_factor(site: Site, context: Context) -> Judgement | None:
    """One term on the right lacks a 2, as a cross term may, or the number of terms of a sum on the left."""
    summands = site.right.terms if isinstance(site.right, t.Add) else ()
    counts = [each.upper for each in walk(site.left) if isinstance(each, t.Big) and each.upper]
    for factor in (*counts[:1], build.term(2)):
        for k, each in enumerate(summands[:_MOST_EDITS]):
            body = each.body if isinstance(each, t.Neg) else each
            scaled = build.mul(factor, *(body.factors if isinstance(body, t.Mul) else (body,)))
            fix = t.Add((*summands[:k], scaled if body is each else t.Neg(scaled), *summands[k + 1 :]))
            if names_in(body) and attempt([(site.left, "=", fix)], context, most=2).is_sound:
                return judged("wrong", "missing-factor", fix=fix, term=body, factor=factor)
    return None


def _constant_factor(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    a, b = (context.value(each) if each else None for each in (outcome.verdict.left, outcome.verdict.right))
    if a is None or b is None or not outcome.verdict.point:
        return None
    ratios = [x / y for x, y in zip(entries(a), entries(b), strict=False) if x and y and not symbols(x, y)]
    for ratio in ratios[:1] or (Fraction(2), Fraction(1, 2), Fraction(-2)):
        fix = build.mul(term_of(ratio, context.scope), site.right)
        if attempt([(site.left, "=", fix)], context, most=2).is_sound:
            return judged("wrong", "constant-factor", fix=fix, factor=term_of(ratio, context.scope))
    return None
