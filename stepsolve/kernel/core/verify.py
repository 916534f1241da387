"""Check a method's work: every claim of every step, then the answer against the problem."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_matrix
from stepsolve.kernel.core.claims import decide, evaluated, relations
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import NoAnswer
from stepsolve.model.claims import Assume, Chain, Claim, Conclusion, Quoted, System
from stepsolve.model.results import Checked, Condition, Result
from stepsolve.model.steps import Message, Outcome, Projection, Step, Vector, Work, say
from stepsolve.model.terms import Apply, Sym, Term, names_in, walk
from stepsolve.model.verdicts import SOUND, Verdict, weakest


class FailedCheck(NoAnswer):
    """A step of our own was not accepted. That is a fault in a method."""

    def __init__(self, where: str, claim: Claim, verdict: Verdict) -> None:
        super().__init__("kernel.failed-check", where=where, reason=verdict.reason or say("kernel.sign"))
        self.claim, self.verdict = claim, verdict


Worked = list[tuple[System, Scope]]


def verify(problem: str, work: Work) -> Checked:
    scope, worked = Scope(), Worked()
    steps, scope = _all_checked(work.steps, scope, worked)
    if "cases" in work.answer:
        answer = {**work.answer, "cases": _by_cases(work, scope, worked)}
    else:
        _accepted("answer", Conclusion(work.rule, {**work.given, **work.evidence, **work.answer}), scope)
        answer = _results(work.answer, scope)
    spellings = {name.key: name.spelling for name in names_in(*_terms(work.given)) if name.bare}
    return Checked(problem, work.method, work.title, steps, answer, work.figures, work.decided, spellings)


def _by_cases(work: Work, scope: Scope, worked: Worked) -> list[dict[str, Any]]:
    """The worked cases and the outcomes each divide all values, and each outcome is right in the cases under it."""
    from stepsolve.kernel.rules.cases import is_implied

    outcomes: list[Outcome] = work.answer["cases"]
    for systems in ([when for when, _ in worked], [when for outcome in outcomes for when in outcome.when]):
        _accepted("cases", Conclusion("cases.partition", {"cases": systems}), scope)
    for _, inner in worked:
        covering = (each for each in outcomes if any(is_implied(when, inner) for when in each.when))
        answer = next(covering, outcomes[0])
        _accepted("cases", Conclusion("cases.within", {"alternatives": list(answer.when)}), inner)
        _accepted("answer", Conclusion(work.rule, {**work.given, **work.evidence, **answer.answer}), inner)
    value = Evaluator(scope).scalar
    return [
        {
            "when": Condition(tuple(tuple((value(a), s, value(b)) for a, s, b in relations(w)) for w in outcome.when)),
            "answer": _results(outcome.answer, scope),
        }
        for outcome in outcomes
    ]


def _accepted(where: str, claim: Claim, scope: Scope) -> tuple[Verdict, Scope]:
    verdicts, scope = decide(claim, scope)
    if (verdict := weakest(verdicts)).status not in SOUND:
        raise FailedCheck(where, claim, verdict)
    return verdict, scope


def _all_checked(steps: tuple[Step, ...], scope: Scope, worked: Worked) -> tuple[tuple[Step, ...], Scope]:
    checked = []
    for step in steps:
        where, claims = step.text.key if step.text else step.role, (*_inline(step.text), *step.claims)
        verdicts, inside = [], scope
        for claim in claims:
            verdict, inside = _accepted(where, claim, inside)
            verdicts.append(verdict)
        inner, inside = _all_checked(step.steps, inside, worked)
        if step.role == "case" and claims and isinstance(claims[0], Assume):
            worked.append((claims[0].system, inside))
        scope = scope if step.role == "case" else inside
        checked.append(replace(step, steps=inner, verdict=weakest(verdicts).status if verdicts else None))
    return tuple(checked), scope


def _inline(item: Any) -> Iterator[Claim]:
    """The claims that stand among a step's words."""
    if isinstance(item, Message | list | tuple):
        for each in item.args.values() if isinstance(item, Message) else item:
            yield from _inline(each)
    elif isinstance(item, Claim):
        yield item


def _terms(item: Any) -> Iterator[Term]:
    if isinstance(item, Mapping | list | tuple):
        for each in item.values() if isinstance(item, Mapping) else item:
            yield from _terms(each)
    elif isinstance(item, Chain | System):
        yield from _terms(item.terms if isinstance(item, Chain) else item.chains)
    elif isinstance(item, Vector | Quoted):
        yield item.term
    elif isinstance(item, Term):
        yield item


def _results(item: Any, scope: Scope) -> Any:
    if isinstance(item, Mapping):
        return {key: _results(each, scope) for key, each in item.items()}
    if isinstance(item, list | tuple):
        return [_results(each, scope) for each in item]
    if isinstance(item, Projection):
        return Result(item.shown, "matrix", evaluated(item, scope))
    if not isinstance(item, Vector | Term):
        return item
    term, value = item.term if isinstance(item, Vector) else item, evaluated(item, scope)
    while isinstance(term, Sym) and term.key in scope.names and term not in scope.root_names.values():
        term, named = scope.names[term.key].term, term
        if term == named:
            break
    used = (each for each in walk(term) if isinstance(each, Sym) and each not in scope.root_names.values())
    if any(isinstance(each, Apply) for each in walk(term)) or any(each.key in scope.names for each in used):
        term = term_of(value, scope)
    if isinstance(value, Mat):
        return Result(term, "vector" if isinstance(item, Vector) else "matrix", value.rows)
    return Result(term, "scalar", as_matrix(value).rows)
