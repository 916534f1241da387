"""An answer by cases on real parameters."""

from collections.abc import Iterator, Sequence
from typing import Any

from stepsolve.kernel.core.citing import Place, judge
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.decide.cases import is_implied, is_partition
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model.claims import System
from stepsolve.model.records import terms_in
from stepsolve.model.steps import ByCases, Message, Step, say, strung
from stepsolve.model.terms import names_in
from stepsolve.model.verdicts import Verdict, weakest
from stepsolve.questions.goal import Goal, Pen

_NOT_A_PARTITION = Verdict("wrong", say("kernel.cases"), "rule")
_LOCAL_NAME = Verdict("wrong", say("kernel.local-name"), "rule")


def judge_outcomes(answer: ByCases, worked: Sequence[tuple[System, Scope]], at: Place) -> Verdict:
    """The worked cases and the outcomes each divide all values, and each outcome is right in the cases under it."""
    alternatives = [(when, outcome.answer) for outcome in answer.outcomes for when in outcome.when]
    if not all(is_partition([relations(when) for when, _ in cases], at.scope) for cases in (worked, alternatives)):
        return _NOT_A_PARTITION
    verdicts, used = [], set[int]()
    exported = terms_in([at.goal.keys(outcome.answer) for outcome in answer.outcomes])
    mentioned = {name.key for name in names_in(*exported)} - set(at.scope.names)
    for heading, scope in worked:
        if mentioned & set(scope.names) - {name.key for name in names_in(*terms_in(heading))}:
            return _LOCAL_NAME
        covering = (k for k, (when, _) in enumerate(alternatives) if is_implied(relations(when), scope))
        if (k := next(covering, None)) is None:
            return _NOT_A_PARTITION
        used.add(k)
        verdicts.append(judge(alternatives[k][1], Place(at.goal, scope)))
    return weakest(verdicts) if len(used) == len(alternatives) else _NOT_A_PARTITION


def outcome_steps(goal: Goal[Any], answer: ByCases, pen: Pen) -> Iterator[Step]:
    clauses = (
        say("cases.outcome", when=_in_words(own.when), result=goal.summary(own.answer, pen)) for own in answer.outcomes
    )
    yield Step(None, steps=tuple(map(Step, clauses)))


def _in_words(alternatives: tuple[System, ...]) -> Message:
    if not alternatives[0].chains:
        return say("cases.always")
    clauses = [strung([System((chain,)) for chain in system.chains], "cases.and") for system in alternatives]
    return say("cases.when", when=strung(clauses, "cases.or"))
