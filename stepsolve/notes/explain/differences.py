"""Say what is wrong with a false relation: the entry or term that differs, a counterexample, and the fix."""

from contextlib import suppress
from dataclasses import replace

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import entries
from stepsolve.kernel.decide.compare import places_of, term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.messages.errors import LimitError, Undecided, Undefined
from stepsolve.model import terms as t
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Term, names_in, walk
from stepsolve.notes.attempts import Outcome, sampled
from stepsolve.notes.explain.edits import NearMiss, near_miss
from stepsolve.notes.explain.mistakes import named_mistake
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.judgement import Judgement, Site, counterexample, judged, undecided, with_exact_values
from stepsolve.notes.sampling.trials import SAMPLED

_MOST_ENTRIES = 4
_CERTAIN = ("value.shapes-product", "value.singular", "value.not-square", "kernel.irreversible", "kernel.no-such-line")


def explained(site: Site, outcome: Outcome, context: Context, miss: NearMiss | None = None) -> Judgement:
    """A catalogued mistake names it best, and then the edit that would mend it."""
    verdict = outcome.verdict
    if verdict.failure == "undefined":
        key = verdict.reason.key if verdict.reason else ""
        is_certain = key in _CERTAIN and not _has_vector_power(site, context)
        return judged("wrong", "undefined", why=verdict.reason) if is_certain else undecided(verdict.reason)
    if miss and miss.reading is not outcome.reading:
        outcome = Outcome(sampled(miss.reading), miss.reading)
    outcome = with_exact_values(outcome)
    found = _plainly(site, outcome, context)
    with suppress(LimitError):  # the verdict stands even if naming the mistake is too much work
        is_plain = isinstance(site.right, t.Matrix | t.Num) and found.code in ("value", "matrix-entry")
        edit = None if is_plain else miss or _sign_or_square(site, outcome)
        if named := not outcome.reading.unknown and named_mistake(site, outcome, context) or edit and _told(edit):
            fix = named.fix or edit and edit.judgement.fix or found.fix
            found = replace(named, details=(*named.details, *found.details), fix=fix)
    return replace(found, details=(*_origins(site, outcome, context), *found.details))


def _sign_or_square(site: Site, outcome: Outcome) -> NearMiss | None:
    """Among numbers, some number can always be changed to fit, so that says nothing."""
    miss = near_miss(outcome.reading, left_too=False) if outcome.is_closed and site.link.sign == "=" else None
    return miss if miss and miss.judgement.code in ("sign", "missing-square") else None


def _told(miss: NearMiss) -> Judgement:
    judgement = miss.judgement
    if not miss.is_whole or judgement.code != "missing-factor":
        return judgement
    return replace(judgement, code="constant-factor", message=replace(judgement.message, key="finding.constant-factor"))


def _has_vector_power(site: Site, context: Context) -> bool:
    """A vector's square may be meant entry by entry, or as its length squared."""
    bases = (
        context.matrix(each.base) for side in (site.left, site.right) for each in walk(side) if isinstance(each, t.Pow)
    )
    return any(each and min(each.shape) == 1 for each in bases)


def _origins(site: Site, outcome: Outcome, context: Context) -> list[Message]:
    opened = {key.removesuffix("()") for key in outcome.reading.names.used}
    heads = [each.head for side in (site.left, site.right) for each in walk(side) if isinstance(each, t.Apply)]
    names = [
        each for each in names_in(site.left, site.right, *heads) if each.key in opened and each.key in context.origins
    ]
    return [say("check.defined-on", name=each, line=context.origins[each.key].line) for each in names[:3]]


def _plainly(site: Site, outcome: Outcome, context: Context) -> Judgement:
    verdict, is_equation = outcome.verdict, site.link.sign == "="
    if verdict.left and verdict.right and (places_of(site.left) or places_of(site.right)):
        verdict = replace(verdict, left=_in_decimals(verdict.left), right=_in_decimals(verdict.right))
        outcome = replace(outcome, verdict=verdict)
    if verdict.point or verdict.reason is SAMPLED:
        return judged(
            "wrong",
            "not-an-identity" if is_equation else "inequality",
            counterexample(outcome),
            fix=_worked_out(site, outcome),
        )
    a, b = (context.value(each) if each else None for each in (verdict.left, verdict.right))
    fix = verdict.left if is_equation else None
    if is_equation and isinstance(a, Mat) and isinstance(b, Mat):
        if a.shape == b.shape:
            return judged("wrong", "matrix-entry", *differing_entries(a, b, context), fix=fix)
        return judged("wrong", "shape", counterexample(outcome), fix=fix, left=a.size_text, right=b.size_text)
    return judged("wrong", "value" if is_equation else "inequality", counterexample(outcome), fix=fix)


def _in_decimals(term: Term) -> Term:
    """Fractions as decimals, where those are exact and short."""
    if not isinstance(term, t.Num):
        return t.rebuild(term, _in_decimals)
    return t.Num(term.value, next((k for k in range(9) if (term.value * 10**k).denominator == 1), 0) or None)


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
        if site.link.sign == "=" and not scope.shapes and not outcome.reading.unknown:
            value = Evaluator(scope)(outcome.reading.claims[0][0])
            term = term_of(value, scope)
            return term if term != site.left and len(list(walk(term))) <= 60 * len(entries(value)) else None
    return None
